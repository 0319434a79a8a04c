import { tokensOf } from '../../lib/capture/compare/tokens';
import { Versions } from '../../lib/capture/compare/versions';
import { parseSettings } from '../../lib/settings/parse';
import { longPage, snapshotOf } from '../fixtures/long-pages';

const ROUNDS = 11;
const GOALS_MS = new Map([
  [100_000, 5],
  [2_500_000, 50],
]);

function medianMs(work: () => unknown): number {
  const times = Array.from({ length: ROUNDS }, () => {
    const start = performance.now();
    work();
    return performance.now() - start;
  });
  return Number(times.sort((a, b) => a - b)[ROUNDS >> 1]?.toFixed(1));
}

const rows = [];
for (const [bytes, goalMs] of [...GOALS_MS].reverse()) {
  for (const kind of ['prose', 'table'] as const) {
    for (const changed of [0.0002, 0.01, 0.03, 1]) {
      const versions = new Versions(parseSettings());
      versions.add(tokensOf(snapshotOf(longPage(kind, bytes))));
      const snapshot = snapshotOf(longPage(kind, bytes, changed));
      const tokens = tokensOf(snapshot);
      const judgement = versions.judge(tokens, 'user');
      rows.push({
        page: `${bytes / 1000} KB ${kind}`,
        'words changed %': changed * 100,
        'difference %': judgement.keep ? Number(judgement.difference?.toFixed(2)) : 0,
        'tokenising ms': medianMs(() => tokensOf(snapshot)),
        'comparison ms': medianMs(() => versions.judge(tokens, 'page')),
        'goal ms': goalMs,
      });
    }
  }
}
console.table(rows);
if (rows.some((row) => row['comparison ms'] >= row['goal ms'])) process.exitCode = 1;
