import type { Header } from '../../capture/exchange';
import { readBody } from '../../store/bodies';
import type { Database } from '../../store/database';
import type { Capture, StoredResponse } from '../../store/records';
import { withoutFragment } from '../../text/fragment';
import { Answers, redirectTarget } from '../answers';
import { isUsable } from '../files/resources';
import type { Resource } from './targets';

export type ReadResponse = (
  url: string,
) => Promise<(Resource & { url: string; headers: Header[] }) | undefined>;

/** Reads what one capture got for a URL, without going through all of its run's responses. */
export function responsesSeenBy(db: Database, { id, runId }: Capture): ReadResponse {
  const answers = new Answers<StoredResponse>();
  const loaded = new Set<string>();

  async function load(url: string): Promise<void> {
    if (loaded.has(url)) return;
    loaded.add(url);
    for (const response of await db.responses.where({ runId, url }).toArray()) {
      const target = redirectTarget(response);
      if (target) await load(withoutFragment(target));
      if (target || isUsable(response)) answers.add(response, response);
    }
  }

  return async (url) => {
    await load(url);
    const response = answers.hops(url, id).at(-1);
    if (!response?.body || !isUsable(response)) return undefined;
    return { ...response, bytes: await readBody(db, response.body) };
  };
}
