import type { Extension } from '../../e2e/support/extension';
import { checkNone } from './checks';

/** Every body is claimed and used, every record has its body and its run, and the counts are true. */
export async function checkStore(ext: Extension) {
  const offenders = await ext.page.evaluate(async () => {
    const { db } = globalThis.dragline;
    const names = ['runs', 'entries', 'captures', 'responses', 'bodyClaims', 'log', 'exportJobs'];
    const [hashes, ...tables] = await db.transaction('r', ['storedBodies', ...names], () =>
      Promise.all([
        db.storedBodies.orderBy('hash').keys(),
        ...names.map((name) => db.table(name).toArray()),
      ]),
    );
    const [runs, entries, captures, responses, claims, log, jobs] = tables;
    const bodies = new Set(hashes);
    const users = [...captures, ...responses].filter(({ body }) => body);
    const used = new Set(users.map(({ runId, body }) => `${runId} ${body}`));
    const claimed = new Set(claims.map(({ runId, hash }) => `${runId} ${hash}`));
    const claimedHashes = new Set(claims.map(({ hash }) => hash));
    return {
      'no body is orphaned': hashes.filter((hash) => !claimedHashes.has(hash)),
      'no body is stored twice': hashes.filter((hash, index) => hash === hashes[index - 1]),
      'no claim is unused': [...claimed].filter((claim) => !used.has(claim)),
      'no used body is unclaimed': [...used].filter((use) => !claimed.has(use)),
      'no body is lost': users.filter(({ body }) => !bodies.has(body)).map(({ url }) => url),
      'no record outlives its run': [entries, captures, responses, claims, log, jobs]
        .flat()
        .filter(({ runId }) => !runs.some(({ id }) => id === runId)),
      'the counts are true': runs
        .filter(({ id, counts }) =>
          ['queued', 'captured', 'skipped', 'failed'].some(
            (outcome) =>
              counts[outcome] !==
              entries.filter((it) => it.runId === id && it.outcome === outcome).length,
          ),
        )
        .map(({ counts }) => counts),
    };
  });
  for (const [claim, found] of Object.entries(offenders)) checkNone(found, claim);
}
