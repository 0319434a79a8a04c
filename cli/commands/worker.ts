import { randomUUID } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { hostname, tmpdir } from 'node:os';
import { join } from 'node:path';
import { InputError } from '../../lib/protocol/input-error';
import { plural } from '../../lib/text/amounts';
import { withBrowser } from '../browser/session';
import type { Context } from '../context';
import { readCredentials } from '../credentials';
import { EXIT } from '../failure';
import { type FleetOptions, parseFleet } from '../fleet/options';
import { connectRedis } from '../fleet/redis';
import { checkWritable } from '../fleet/store/open-store';
import { work } from '../fleet/work';
import type { Ending } from '../see-through';

export interface WorkerOptions extends Required<FleetOptions> {
  cookies?: string;
  account?: string[];
  /** --profile was given. */
  hasProfile: boolean;
}

/** The message does not quote it: in a malformed one, any part may be the password. */
function parseAccount(given: string): string {
  const url = URL.parse(given.includes('://') ? given : `https://${given}`);
  if (url?.username && /^https?:$/.test(url.protocol)) return url.href;
  throw new InputError(
    '--account must be https://USER:PASSWORD@HOST, with the marks in the password percent-encoded.',
  );
}

/** Several workers can then share a machine, and a sign-in leaves with its worker. */
function temporaryProfile(): string {
  const profile = mkdtempSync(join(tmpdir(), 'dragline-worker-'));
  process.once('exit', () => rmSync(profile, { recursive: true, force: true, maxRetries: 5 }));
  return profile;
}

export async function worker(context: Context, options: WorkerOptions): Promise<Ending> {
  const { terminal, interrupt } = context;
  const { redis, store } = parseFleet(options);
  const accounts = (options.account ?? []).map(parseAccount);
  const giveCredentials = readCredentials(context, options.cookies);
  const name = `${hostname().replace(/[^\w-]/g, '-')}-${randomUUID().slice(0, 6)}`;
  let pages = 0;

  const connection = await connectRedis(redis, { role: 'worker', name }, terminal);
  try {
    await checkWritable(store);
    const profile = options.hasProfile ? context.options.profile : temporaryProfile();
    const inProfile = { ...context, options: { ...context.options, profile } };
    await withBrowser(inProfile, {}, async ({ bridge, closed }) =>
      work({
        bridge,
        closed,
        connection,
        store,
        accounts,
        worker: name,
        credentials: await giveCredentials(bridge),
        leave: interrupt,
        onReady: () => terminal.note(`Worker ${name} is ready for ${redis.shown}. Ctrl-C ends it.`),
        onPage: () => terminal.progress(0, 0, `${plural(++pages, 'page')} visited`),
      }),
    );
  } finally {
    await connection.close();
  }
  terminal.summary({ worker: name, pages }, [`Worker ${name} visited ${plural(pages, 'page')}.`]);
  return { exitCode: EXIT.finished };
}
