import { readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { expect, test } from 'vitest';
import { version } from '../../package.json';
import { filesIn } from '../../scripts/source-stamp';
import { storePackages } from '../../scripts/store-packages';
import { readZip } from '../fixtures/read-zip';

const packages = storePackages();
const filesOf = async (kind) =>
  readZip(await packages[`dragline-${version}-${kind}.zip`].generateAsync({ type: 'nodebuffer' }));

test.each(['chrome', 'firefox'])('the %s package is the build, without a key', async (browser) => {
  const files = await filesOf(browser);
  const folder = `.output/${browser}-mv3`;
  const { key: _, ...manifest } = JSON.parse(readFileSync(`${folder}/manifest.json`, 'utf8'));
  expect([...files.keys()]).toEqual(filesIn(folder));
  expect(JSON.parse(files.get('manifest.json'))).toEqual(manifest);
  // The Chrome Web Store's limit.
  expect(manifest.description.length).toBeLessThanOrEqual(132);
});

test('the sources archive holds every file that its files import', async () => {
  const files = await filesOf('sources');
  const imported = [...files]
    .filter(([path]) => /\.tsx?$/.test(path))
    .flatMap(([path, text]) =>
      [...String(text).matchAll(/(?:from|import) '(\.[^']+)'/g)].map(([, name]) =>
        posix.join(path, '..', name),
      ),
    );
  const isHeld = (path) => ['', '.ts', '.tsx'].some((ending) => files.has(path + ending));
  expect(imported).toContain('lib/store/database');
  expect(imported.filter((path) => !isHeld(path))).toEqual([]);
});
