import { execFileSync } from 'node:child_process';
import { closeSync, mkdtempSync, openSync, rmSync, writeSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import JSZip from 'jszip';
import { afterAll, describe, expect, it } from 'vitest';
import { endRecords, relocate } from '../../../lib/export/zip/directory';
import { readyEntry } from '../../../lib/export/zip/ready-entry';
import { ZipWriter } from '../../../lib/export/zip/zip-writer';
import { packBody } from '../../../lib/store/pack';
import { lacks } from '../../e2e/support/system';
import { readZip, zipEntries } from '../../fixtures/read-zip';

const folder = mkdtempSync(join(tmpdir(), 'dragline-zip-'));
afterAll(() => rmSync(folder, { recursive: true }));

const unzip = (...args) => execFileSync('unzip', args, { encoding: 'utf8', maxBuffer: 1e8 });

function writerOf(path) {
  const file = openSync(path, 'w');
  return new ZipWriter({
    write: async (bytes) => void writeSync(file, bytes),
    close: async () => closeSync(file),
  });
}

describe.skipIf(lacks('unzip'))('the ZIP writer', () => {
  it('takes over a stored body without compressing it again', async () => {
    const text = Buffer.from('Grüße. '.repeat(5000));
    const body = await packBody('', text, 'text/plain');
    const gzipSize = body.data.length;
    const path = join(folder, 'reused.zip');
    const zip = writerOf(path);
    await zip.add('語/a.txt', body, Date.now());
    await zip.add('empty', { data: new Uint8Array(), compressed: false }, Date.now());
    await zip.close();

    expect(await readZip(path)).toEqual(
      new Map([
        ['語/a.txt', text],
        ['empty', Buffer.alloc(0)],
      ]),
    );
    const { value } = await zipEntries(path).next();
    expect(value.entry.compressedSize).toBe(gzipSize - 18);
    expect(unzip('-tq', path)).toContain('No errors');
  });

  it('lists every entry past 65,535', async () => {
    const path = join(folder, 'many.zip');
    const zip = writerOf(path);
    const count = 66_000;
    for (let i = 0; i < count; i++) {
      await zip.add(
        `f/${i}`,
        { data: new TextEncoder().encode(String(i)), compressed: false },
        1e12,
      );
    }
    await zip.close();

    let seen = 0;
    for await (const { entry, read } of zipEntries(path)) {
      if (entry.fileName !== `f/${seen}`) expect.fail(`${entry.fileName} is out of place.`);
      if (++seen > 65_900) expect(String(await read())).toBe(String(seen - 1));
    }
    expect(seen).toBe(count);
    expect(unzip('-Z1', path).trim().split('\n')).toHaveLength(count);
    expect(unzip('-tq', path)).toContain('No errors');
  }, 180_000);

  it.each([2 ** 32 - 40, 2 ** 32 - 1, 5e9])('finds entries that start at byte %d', async (base) => {
    const contents = [Buffer.from('one'), Buffer.from('twelve')];
    const entries = await Promise.all(contents.map((data) => readyEntry({ data })));
    const archive = await new JSZip()
      .file('first', entries[0].hollow, { binary: true })
      .file('zwölf', entries[1].hollow, { binary: true })
      .generateAsync({ type: 'uint8array' });
    const { headers, directory } = relocate(archive, base);
    const files = Buffer.concat(headers.flatMap((header, at) => [header, contents[at]]));
    const tail = Buffer.concat([
      files,
      directory,
      endRecords(2, base + files.length, directory.length),
    ]);
    // Nothing is written before `base`, so the file takes no room.
    const path = join(folder, 'sparse.zip');
    const file = openSync(path, 'w');
    writeSync(file, tail, 0, tail.length, base);
    closeSync(file);

    expect([...(await readZip(path)).values()].map(String)).toEqual(['one', 'twelve']);
    expect(unzip('-p', path)).toBe('onetwelve');
  });
});
