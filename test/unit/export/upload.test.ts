import 'fake-indexeddb/auto';
import { randomBytes } from 'node:crypto';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { Bucket } from '../../../lib/export/upload/bucket';
import { forgetKeys, readKeys, saveKeys } from '../../../lib/export/upload/keys';
import { sendFile } from '../../../lib/export/upload/multipart';
import { parseUploadTarget } from '../../../lib/export/upload/target';
import { checkTarget, uploadFiles } from '../../../lib/export/upload/upload';
import { InputError } from '../../../lib/protocol/input-error';
import { Database } from '../../../lib/store/database';
import type { UploadTarget } from '../../../lib/store/records';
import { lacks } from '../../e2e/support/system';
import { KEYS, type S3Server, startS3 } from '../../fixtures/s3-server';
import { serve } from '../../fixtures/server';

const db = new Database();
const { signal } = new AbortController();

describe.skipIf(lacks('python3-swift'))('with an S3 server', () => {
  const large = randomBytes(9 * 1024 * 1024);
  let s3: S3Server;
  let target: UploadTarget;
  beforeAll(async () => {
    s3 = await startS3('captures');
    target = parseUploadTarget({
      id: 't',
      endpoint: s3.endpoint,
      bucket: 'captures',
      prefix: 'a b/',
    });
    await saveKeys(db, target, KEYS);
  }, 60_000);
  afterEach(() => {
    s3.fault = () => undefined;
    s3.requests.length = 0;
  });
  afterAll(() => s3.close());

  const sendWithoutPauses = (file) =>
    sendFile(new Bucket(target, KEYS, [0, 0]), file, { signal, onSent() {} });
  const isJoin = ({ method, url }) => method === 'POST' && url.includes('uploadId');

  test('small, empty and large files arrive under any name, and progress adds up', async () => {
    const contents = {
      "Köln (1)+'*#?%20&.zip": Buffer.from('x'),
      empty: Buffer.of(),
      'ü+.zip': large,
    };
    const files = Object.entries(contents).map(([name, bytes]) => new File([bytes], name));
    const progress = [];
    await uploadFiles(db, target, files, { signal, onProgress: (...both) => progress.push(both) });
    for (const [name, bytes] of Object.entries(contents)) {
      expect((await s3.object(`a b/${name}`))?.equals(bytes), name).toBe(true);
    }
    expect(progress.at(-1)).toEqual([large.length + 1, large.length + 1]);
  });

  test('only the part that met trouble is sent again', async () => {
    const faults = ['drop', 503];
    s3.fault = ({ url }) => (url.includes('partNumber=2') ? faults.shift() : undefined);
    await sendWithoutPauses(new File([large], 'retried'));
    expect((await s3.object('a b/retried')).equals(large)).toBe(true);
    const parts = s3.requests.flatMap(({ url }) => /partNumber=(\d)/.exec(url)?.[1] ?? []);
    expect(parts.sort()).toEqual(['1', '2', '2', '2']);
  });

  test('an upload whose last answer is lost still succeeds', async () => {
    s3.fault = (request) => (isJoin(request) ? 'drop-answer' : undefined);
    await sendWithoutPauses(new File([large], 'unanswered'));
    expect((await s3.object('a b/unanswered')).equals(large)).toBe(true);
  });

  test('an older object of the same name does not pass for a failed upload', async () => {
    await sendWithoutPauses(new File([large], 'twice'));
    s3.fault = (request) => (isJoin(request) ? 'drop' : undefined);
    await expect(sendWithoutPauses(new File([large], 'twice'))).rejects.toThrow(/connection/);
    expect(await s3.unfinishedUploads()).toBe(0);
  });

  test('a cancelled upload leaves no object and no parts', async () => {
    const cancel = new AbortController();
    s3.fault = ({ url }) => (url.includes('partNumber=1') ? 'drop' : undefined);
    const options = { signal: cancel.signal, onProgress: () => cancel.abort() };
    const upload = uploadFiles(db, target, [new File([large], 'cancelled')], options);
    await expect(upload).rejects.toMatchObject({ name: 'AbortError' });
    expect(await s3.object('a b/cancelled')).toBeUndefined();
    expect(await s3.unfinishedUploads()).toBe(0);
  });

  test('the check stores nothing, and names wrong keys and a missing bucket at once', async () => {
    await checkTarget(db, target);
    expect(await s3.unfinishedUploads()).toBe(0);
    const other = { ...target, id: 'other' };
    await saveKeys(db, other, { ...KEYS, secretAccessKey: 'wrong' });
    await expect(checkTarget(db, other)).rejects.toThrow(/keys are wrong/);
    await saveKeys(db, { ...other, bucket: 'absent' }, KEYS);
    await expect(checkTarget(db, { ...other, bucket: 'absent' })).rejects.toThrow(/does not exist/);
  });

  test('a web server is not taken for storage, and its errors do not quote the keys', async () => {
    const site = await serve({
      '/captures/page': '<h1>Sign in</h1>',
      '/captures/moved': (_, response) => response.writeHead(307, { location: '/elsewhere' }).end(),
      '/captures/quoted': (_, response) =>
        response
          .writeHead(400)
          .end(`<Error><Code>Odd</Code><Message>${KEYS.accessKeyId}?</Message>`),
    });
    const web = { ...target, id: 'web', endpoint: site.origin, prefix: '' };
    await saveKeys(db, web, KEYS);
    const upload = (name) => uploadFiles(db, web, [new File(['x'], name)], { signal });
    await expect(upload('page')).rejects.toThrow(/does not answer like/);
    await expect(upload('moved')).rejects.toThrow(/another address/);
    await expect(upload('quoted')).rejects.toThrow('quoted was not uploaded. …? (Odd)');
    expect(site.requests).toHaveLength(3);
    await site.close();
  });
});

const target = { id: 't', endpoint: 'https://s3.test', region: '', bucket: 'b', prefix: '' };

test('keys serve only the place that they were entered for, until they are forgotten', async () => {
  const own = { ...target, id: 'own' };
  await saveKeys(db, own, { accessKeyId: ' id\n', secretAccessKey: 'secret ' });
  expect(await readKeys(db, own)).toEqual({ accessKeyId: 'id', secretAccessKey: 'secret' });
  expect(await readKeys(db, { ...own, bucket: 'theirs' })).toBeUndefined();
  expect(await readKeys(db, { ...own, endpoint: 'https://other.test' })).toBeUndefined();
  await forgetKeys(db, 'own');
  await expect(uploadFiles(db, own, [], { signal })).rejects.toThrow(/No keys are saved/);
});

test('a target is tidied, and loses any field that is not its own', () => {
  const given = { id: 'a', endpoint: ' s3.test/ ', bucket: 'b', prefix: '/x/', ...KEYS };
  expect(parseUploadTarget(given)).toEqual({
    id: 'a',
    endpoint: 'https://s3.test',
    region: 'us-east-1',
    bucket: 'b',
    prefix: 'x/',
  });
});

test.each([
  { endpoint: 'https://key:secret@s3.test' },
  { endpoint: 'https://s3.test/?X-Amz-Signature=1' },
  { endpoint: 's3://bucket' },
  { endpoint: '' },
  { bucket: 'a/b' },
  { bucket: '..' },
  { prefix: '../other/' },
  { region: 'eu west' },
])('a target with %o is refused by name', (field) => {
  const parse = () => parseUploadTarget({ ...target, ...field });
  expect(parse).toThrow(InputError);
  expect(parse).toThrow(Object.keys(field)[0]);
});
