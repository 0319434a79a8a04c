import type { OpenConnection } from '../../browser/connection';
import type { RunContext } from '../../run/activity';
import { startUrlsOf } from '../../run/start-urls';
import { readPrivate } from '../../store/run-queries';
import { PasswordWall } from './password-wall';

/** Puts a run's connection settings in force, until the returned function is called. */
export async function holdConnection(
  context: RunContext,
  open: OpenConnection,
): Promise<() => Promise<void>> {
  const { db, run } = context;
  // Only its workers meet the site.
  if (run.fleet?.role === 'coordinator') return async () => {};
  const connection = await open(run, {
    startUrls: (await startUrlsOf(db, run.id)).flat().map(({ url }) => url),
    proxyPassword: await readPrivate<string>(db, run.id, 'proxyPassword'),
  });
  context.tabSetups.push((tab) => connection.adopt(tab.id));
  context.passwordWall = new PasswordWall(context, connection);
  return connection.close;
}
