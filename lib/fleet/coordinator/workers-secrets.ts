import { isOpaque } from '../../capture/redact/body';
import { byteText } from '../../capture/redact/edits';
import type { RunContext } from '../../run/activity';
import { readBody } from '../../store/bodies';
import type { Hash, StoredResponse } from '../../store/records';
import { recogniser } from '../fingerprints';

const PREFIX = 'fingerprints:';
const BATCH = 500;

export function keepFingerprints({ keeper }: RunContext, fingerprints: string[]): void {
  if (fingerprints.length > 0) keeper.ledger.putPrivate(PREFIX + crypto.randomUUID(), fingerprints);
}

/** All that the run has stored, a piece at a time. */
async function* storedTexts({ db, run, keeper }: RunContext): AsyncGenerator<string> {
  const runId = run.id;
  for (const entry of keeper.ledger.all()) yield JSON.stringify(entry);
  const bodies = new Set<Hash>();
  for (const { name } of [db.captures, db.responses, db.log]) {
    const table = db.table<Partial<StoredResponse>, number>(name);
    const ids = await table.where({ runId }).primaryKeys();
    for (let at = 0; at < ids.length; at += BATCH) {
      for (const row of await table.bulkGet(ids.slice(at, at + BATCH))) {
        if (!row) continue;
        const { body, requestBody, ...fields } = row;
        if (body && !isOpaque(fields.mimeType ?? '')) bodies.add(body);
        yield `${JSON.stringify(fields)} ${requestBody ? byteText(requestBody) : ''}`;
      }
    }
  }
  for (const hash of bodies) yield await readBody(db, hash).then(byteText, () => '');
}

/**
 * A worker cannot redact what only another knows to be a secret, or what it learns later. This
 * finds such values by their fingerprints, so that the run's last sweep takes them out.
 */
export async function learnWorkersSecrets(context: RunContext): Promise<void> {
  const { db, run, keeper } = context;
  await keeper.ledger.commit();
  const kept = await db.privateValues
    .where('[owner+name]')
    .between([run.id, PREFIX], [run.id, `${PREFIX}\uffff`])
    .toArray();
  if (kept.length === 0) return;
  const secretsIn = await recogniser(
    kept.flatMap(({ value }) => value as string[]),
    run.id,
  );
  for await (const text of storedTexts(context)) {
    const secrets = secretsIn(text);
    if (secrets.length > 0) keeper.redactor.learn({ exchanges: [], secrets });
  }
}
