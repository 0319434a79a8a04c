import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeEach, expect, test } from 'vitest';
import { receiveFile } from '../../../cli/output/receive-file';

const folder = mkdtempSync(join(tmpdir(), 'dragline-test-'));
const path = join(folder, 'site.zip');
beforeEach(() => writeFileSync(path, 'earlier'));
afterAll(() => rmSync(folder, { recursive: true }));

const contents = () => readdirSync(folder).map((name) => readFileSync(join(folder, name), 'utf8'));

test('a file replaces the earlier one only once it is whole', async () => {
  await receiveFile({ path, size: 5 }, async (url) => {
    await fetch(url, { method: 'PUT', body: 'later' });
    expect(readFileSync(path, 'utf8')).toBe('earlier');
  });
  expect(contents()).toEqual(['later']);
});

test('a transfer that breaks off leaves nothing behind', async () => {
  const breakOff = async (url) => {
    const upload = request(url, { method: 'PUT', headers: { 'content-length': 5 } });
    upload.on('error', () => {}).write('la');
    await expect.poll(contents, { timeout: 50_000 }).toContain('la');
    upload.destroy();
  };
  await expect(receiveFile({ path, size: 5 }, breakOff)).rejects.toThrow('aborted');
  expect(contents()).toEqual(['earlier']);
});

test('a file of the wrong size is refused', async () => {
  const sendShort = (url) => fetch(url, { method: 'PUT', body: 'la' });
  await expect(receiveFile({ path, size: 5 }, sendShort)).rejects.toThrow('incomplete');
  expect(contents()).toEqual(['earlier']);
});

test('only the one-time address is answered', async () => {
  await receiveFile({ path, size: 5 }, async (url) => {
    expect((await fetch(new URL('/other', url), { method: 'PUT', body: 'other' })).status).toBe(
      404,
    );
    await fetch(url, { method: 'PUT', body: 'later' });
    expect((await fetch(url, { method: 'PUT', body: 'again' })).status).toBe(404);
  });
  expect(contents()).toEqual(['later']);
});
