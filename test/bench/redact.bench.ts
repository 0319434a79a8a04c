import 'fake-indexeddb/auto';
import { randomBytes } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Exchange } from '../../lib/capture/exchange';
import { Redactor } from '../../lib/capture/redact/redactor';
import { Database } from '../../lib/store/database';

/** Real pages that talk of passwords and tokens, and hold no secret. */
const FOLDER = '/usr/share/doc/python3.11/html';

const pages = readdirSync(FOLDER, { recursive: true, encoding: 'utf8' })
  .filter((path) => path.endsWith('.html'))
  .map((path) => ({
    url: `http://docs.test/${path}`,
    kind: 'document',
    mimeType: 'text/html',
    requestHeaders: [],
    headers: [],
    body: readFileSync(join(FOLDER, path)),
  })) as unknown as Exchange[];
const megabytes = pages.reduce((sum, { body }) => sum + (body?.length ?? 0), 0) / 1e6;

const rows = [];
for (const known of [0, 10, 10_000]) {
  const redactor = await Redactor.load(new Database(), 'run');
  const secrets = Array.from({ length: known }, () => randomBytes(24).toString('base64url'));
  redactor.learn({ exchanges: [], secrets });
  const start = performance.now();
  const changed = pages.filter((page) => redactor.exchange(page).redacted);
  const ms = performance.now() - start;
  rows.push({
    'secrets known': known,
    'ms for a page': Number((ms / pages.length).toFixed(2)),
    'MB/s': Math.round((1000 * megabytes) / ms),
    'pages changed': changed.length,
  });
  for (const { url } of changed) console.log(`Changed: ${url}`);
}
console.table(rows);
