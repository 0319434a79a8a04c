import 'fake-indexeddb/auto';
import { beforeEach, expect, test } from 'vitest';
import { readKeys, saveKeys } from '../../../lib/export/upload/keys';
import { Database } from '../../../lib/store/database';
import { EMPTY_PLAN } from '../../../lib/workflow/plan';
import {
  deleteWorkflow,
  saveWorkflow,
  startRequestOf,
  writeDraft,
} from '../../../lib/workflow/store';

let db: Database;
beforeEach(() => {
  db = new Database(crypto.randomUUID());
});
const plan = { ...EMPTY_PLAN, urls: ['https://app.example/'] };

test('tokens and passwords reach a run, stay out of the workflow, and go with it', async () => {
  const urls = ['https://app.example/?access_token=Zk81hQx7Lm29PaVw'];
  const { id } = await saveWorkflow(db, { plan: { ...plan, urls }, proxyPassword: 'proxy-secret' });
  expect(await startRequestOf(db, id)).toMatchObject({ urls, proxyPassword: 'proxy-secret' });
  expect(JSON.stringify(await db.workflows.toArray())).not.toMatch(/Zk81hQx7Lm29PaVw|proxy-secret/);
  await deleteWorkflow(db, id);
  expect(await db.privateValues.count()).toBe(0);
});

test('a proxy password outlasts an edit, but is not offered to another proxy', async () => {
  const via = (proxy) => ({ ...plan, settings: { proxy, proxyUser: 'ann' } });
  const { id } = await saveWorkflow(db, { plan: via('one.example:8080'), proxyPassword: 'secret' });
  await saveWorkflow(db, { id, plan: { ...via('one.example:8080'), name: 'Renamed' } });
  expect((await startRequestOf(db, id)).proxyPassword).toBe('secret');
  await saveWorkflow(db, { id, plan: via('two.example:8080') });
  expect((await startRequestOf(db, id)).proxyPassword).toBeUndefined();
});

test('upload keys go when the last thing that uses them does', async () => {
  const upload = { id: 'u', endpoint: 'https://s3.example', region: 'r', bucket: 'b', prefix: '' };
  await saveKeys(db, upload, { accessKeyId: 'id', secretAccessKey: 'key' });
  const { id } = await saveWorkflow(db, { plan: { ...plan, upload } });
  await writeDraft(db, { ...plan, upload });
  await deleteWorkflow(db, id);
  expect(await readKeys(db, upload)).toBeDefined();
  await writeDraft(db, plan);
  expect(await readKeys(db, upload)).toBeUndefined();
});

test('a manual capture, or a time that is none, cannot be scheduled', async () => {
  const save = (manual, nextAt) =>
    saveWorkflow(db, { plan: { ...plan, manual }, schedule: { every: 'day', nextAt } });
  await expect(save(true, 1)).rejects.toThrow('cannot be scheduled');
  await expect(save(false, null)).rejects.toThrow('date and time');
});
