import { createHash, randomBytes } from 'node:crypto';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, test as anyTest, expect } from 'vitest';
import { packagesOf } from '../../../lib/export/msi/split';
import { lacks } from '../../e2e/support/system';
import { extractMsi, msiTable } from '../../fixtures/msitools';

const test = anyTest.skipIf(lacks('msitools'));
const folder = mkdtempSync(join(tmpdir(), 'dragline-packages-'));
afterAll(() => rmSync(folder, { recursive: true }));

async function write(files: Record<string, Buffer>, limits?) {
  async function* listing() {
    for (const [path, bytes] of Object.entries(files)) yield { path, bytes };
  }
  const paths = [];
  for await (const part of packagesOf(listing(), { name: 'Köln', folder: 'site' }, limits)) {
    paths.push(join(folder, `${part.number ?? 'only'}.msi`));
    writeFileSync(paths.at(-1), part.bytes);
  }
  return paths;
}

const digest = (bytes) => createHash('sha256').update(bytes).digest('hex');

function expectFiles(paths, files) {
  const found = paths.flatMap((path) => [...extractMsi(path)]);
  expect(found.map(([path, bytes]) => `${path} ${digest(bytes)}`).sort()).toEqual(
    Object.entries(files)
      .map(([path, bytes]) => `site/${path} ${digest(bytes)}`)
      .sort(),
  );
}

test('files of any name and content come out byte for byte', async () => {
  const files = {
    empty: Buffer.of(),
    'one block.bin': randomBytes(32768),
    'köln/日本語 😀/[Property] {x};#%.html': Buffer.from('text '.repeat(50_000)),
    [`${'é'.repeat(60)}/${'語'.repeat(70)}`]: Buffer.from('long'),
    'a/b/c/d/large.bin': randomBytes(8_000_001),
    'a/last and empty': Buffer.of(),
  };
  const paths = await write(files);
  expect(paths).toEqual([join(folder, 'only.msi')]);
  expectFiles(paths, files);
  expect(Object.fromEntries(msiTable(paths[0], 'Property'))).toMatchObject({ ProductName: 'Köln' });
});

test('sizes around the edges of blocks and sectors come out whole', async () => {
  const edge = fc.constantFrom(0, 512, 4096, 32768, 65536);
  const size = fc.tuple(edge, fc.integer({ min: -3, max: 3 })).map(([a, b]) => Math.abs(a + b));
  const content = fc
    .tuple(size, fc.boolean())
    .map(([length, isNoise]) => (isNoise ? randomBytes(length) : Buffer.alloc(length, 'ab')));
  await fc.assert(
    fc.asyncProperty(fc.array(content, { minLength: 1, maxLength: 4 }), async (contents) => {
      const files = Object.fromEntries(contents.map((bytes, index) => [`f${index}`, bytes]));
      expectFiles(await write(files), files);
    }),
    { seed: 1, numRuns: 30 },
  );
});

test('a full package, with more strings than two bytes can number, lists every file', async () => {
  const names = Array.from({ length: 30_000 }, (_, index) => `${index % 3000}/${index}.txt`);
  const [path, ...more] = await write(Object.fromEntries(names.map((n) => [n, Buffer.from(n)])));
  expect(more).toEqual([]);
  const listed = msiTable(path, 'File').map(([, , name, size]) => [name.split('|')[1], +size]);
  expect(listed).toEqual(names.map((name) => [name.split('/')[1], name.length]));
  expect(msiTable(path, 'Component')).toHaveLength(3002);
});

test('past a limit the files go on in another product, in the same folder', async () => {
  const sizes = { 'a/1': 1, 'a/2': 1, 'a/3': 1, 'b/4': 60, 'b/5': 60, 'b/6': 500, 'b/7': 1 };
  const files = Object.fromEntries(Object.entries(sizes).map(([p, n]) => [p, randomBytes(n)]));
  const paths = await write(files, { files: 2, bytes: 100 });
  expect(paths.map((path) => msiTable(path, 'File').length)).toEqual([2, 2, 1, 1, 1]);
  expectFiles(paths, files);
  const properties = paths.map((path) => Object.fromEntries(msiTable(path, 'Property')));
  expect(new Set(properties.map((it) => it.ProductCode)).size).toBe(5);
  expect(properties[4].ProductName).toBe('Köln, part 5');
});
