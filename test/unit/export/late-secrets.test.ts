import { gunzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { Redactor } from '../../../lib/capture/redact/redactor';
import { JobRunner } from '../../../lib/export/job-runner';
import { removeLateSecrets } from '../../../lib/export/late-secrets';
import { WRITERS } from '../../../lib/export/writers';
import { Ledger } from '../../../lib/store/ledger';
import { readZip } from '../../fixtures/read-zip';
import { storedRun } from './stored-run';

const SECRET = 'q7Zk2Lm9Xw4Rt8Vb3Nc6';

/** A run under way that stored a value everywhere before it could know it for a secret. */
async function runUnderWay() {
  const store = await storedRun({
    status: 'running',
    counts: { queued: 1, captured: 1, skipped: 0, failed: 0, versions: 1, bytes: 100 },
    notices: [{ kind: 'hint', text: `Slow: ${SECRET}` }],
  });
  await store.page(`/a/${SECRET}`, `<p>Kept ${SECRET}`, { title: `Kept ${SECRET}` });
  await store.response('/data', 'application/json', `{"echo":"${SECRET}"}`);
  await store.entry(`/b/${SECRET}`, { outcome: 'queued', foundOn: `http://site.test/${SECRET}` });
  await store.db.log.add({ runId: 'run', at: 1, level: 'info', text: `Saw ${SECRET}` });
  return store.db;
}

async function exportedText(db, format, source) {
  const chunks = [];
  const write = async (bytes) => void chunks.push(Buffer.from(bytes));
  const jobs = new JobRunner({
    db,
    writers: WRITERS,
    shelf: { create: async () => ({ write, close() {} }), remove() {}, jobIds: () => [] },
    removeLateSecrets: (runId) => removeLateSecrets(db, runId, source),
    whileAwake: (work) => work,
  });
  const { id } = await jobs.start({ runId: 'run', format, delivery: 'hold' });
  expect(await jobs.ended(id)).toMatchObject({ state: 'done', problems: [] });
  const file = Buffer.concat(chunks);
  if (format === 'csv') return String(file);
  const files = format === 'warc' ? [['.gz', file]] : [...(await readZip(file))];
  return files.map(([path, it]) => path + (path.endsWith('.gz') ? gunzipSync(it) : it)).join();
}

const vaultOf = (...secrets) => ({ read: async () => secrets, write: async () => {} });

describe.each(['zip', 'wacz', 'warc', 'csv'])('%s of a run that is still capturing', (format) => {
  it('lacks a secret from the moment that the run learns it', async () => {
    const db = await runUnderWay();
    const keeper = {
      ledger: await Ledger.open(db, 'run'),
      redactor: await Redactor.load(db, 'run'),
    };
    const source = { keeper, vault: vaultOf() };
    expect(await exportedText(db, format, source)).toContain(SECRET);

    keeper.redactor.learn({ exchanges: [], secrets: [SECRET] });
    const text = await exportedText(db, format, source);
    expect(text).not.toContain(SECRET);
    expect(text).toContain('Kept');
  });

  it('lacks one that a killed worker had learnt', async () => {
    const text = await exportedText(await runUnderWay(), format, { vault: vaultOf(SECRET) });
    expect(text).not.toContain(SECRET);
    expect(text).toContain('Kept');
  });
});
