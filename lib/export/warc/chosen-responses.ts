import { stylesheetReferences, stylesheetText } from '../../css/references';
import { readBody, readSnapshot } from '../../store/bodies';
import { Answers } from '../answers';
import type { ExportContext } from '../format';
import { resourcesNamedBy } from '../snapshot-parts';
import { responsesOf } from '../stored-rows';

/**
 * The IDs of the responses that chosen captures need to replay. A response is stored with the first
 * page that loaded it, which may not be among them.
 */
export async function responsesOfChosen(context: ExportContext): Promise<Set<number>> {
  const { db, run, captures, signal } = context;
  const captureIds = new Set(captures.map(({ id }) => id));
  const answers = new Answers<{ id: number; isSheet: boolean }>();
  const chosen = new Set<number>();
  for await (const response of responsesOf(db, run.id)) {
    const { id, kind, captureId } = response;
    answers.add(response, { id, isSheet: kind === 'stylesheet' });
    // Markup does not name the modules that scripts import, and code is no other page's content.
    if (captureIds.has(captureId) || kind === 'script') chosen.add(id);
  }

  const followed = new Set<number>();
  async function need(url: string, captureId: number): Promise<void> {
    for (const { id, isSheet } of answers.hops(url, captureId)) {
      chosen.add(id);
      if (!isSheet || followed.has(id)) continue;
      followed.add(id);
      const sheet = await db.responses.get(id);
      // What cannot be read is reported when its record is due.
      const bytes = sheet?.body && (await readBody(db, sheet.body).catch(() => {}));
      if (!bytes) continue;
      const references = stylesheetReferences(stylesheetText({ ...sheet, bytes }), sheet.url);
      for (const reference of references) await need(reference.url, captureId);
    }
  }

  for (const capture of captures) {
    signal.throwIfAborted();
    const snapshot = capture.kind === 'page' && (await readSnapshot(db, capture).catch(() => {}));
    const urls = [capture.url, ...(snapshot ? resourcesNamedBy(snapshot) : [])];
    for (const url of urls) await need(url, capture.id);
  }
  return chosen;
}
