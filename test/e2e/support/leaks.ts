import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { extractMsi } from '../../fixtures/msitools';
import { readZip } from '../../fixtures/read-zip';
import type { Extension } from './extension';

type Haystack = Map<string, Buffer>;

/** Written apart from the product's own list of encodings, so that it can find what that misses. */
function formsOf(secret: string) {
  const bytes = Buffer.from(secret);
  const inBase64 = [0, 1, 2].map((skipped) => {
    const whole = bytes.subarray(skipped, bytes.length - ((bytes.length - skipped) % 3));
    return [whole.toString('base64'), whole.toString('base64url')];
  });
  const html = secret.replaceAll('&', '&amp;').replaceAll('"', '&quot;').replaceAll('<', '&lt;');
  const texts = [
    secret,
    html,
    encodeURIComponent(secret),
    encodeURIComponent(encodeURIComponent(secret)),
    `${new URLSearchParams({ '': secret })}`.slice(1),
    JSON.stringify(secret).slice(1, -1),
    bytes.toString('hex'),
    ...inBase64.flat(),
  ];
  return [...texts.map((text) => Buffer.from(text)), Buffer.from(secret, 'utf16le')];
}

async function add(haystack: Haystack, name: string, bytes: Buffer) {
  haystack.set(name, bytes);
  const start = bytes.subarray(0, 4).toString('hex');
  if (start.startsWith('1f8b')) await add(haystack, `${name} unpacked`, gunzipSync(bytes));
  if (start !== '504b0304') return;
  for (const [path, file] of await readZip(bytes)) await add(haystack, `${name}/${path}`, file);
}

/** Every string and every byte of every table, with bodies unpacked. */
export async function storedBytes(ext: Extension, { except = [] as string[] } = {}) {
  const haystack: Haystack = new Map();
  const visit = async (name: string, value: unknown) => {
    if (Buffer.isBuffer(value)) return add(haystack, name, value);
    if (typeof value !== 'object' || !value) return haystack.set(name, Buffer.from(String(value)));
    for (const [key, inner] of Object.entries(value)) await visit(`${name}.${key}`, inner);
  };
  const tables = await ext.page.evaluate(() =>
    globalThis.dragline.db.tables.map(({ name }) => name),
  );
  for (const name of tables) if (!except.includes(name)) await visit(name, await ext.table(name));
  await visit('storage', await ext.page.evaluate(() => chrome.storage.local.get()));
  return haystack;
}

/** Every byte of a run's export in each format, unpacked. */
export async function exportedBytes(ext: Extension, runId: string, { withMsi = false } = {}) {
  const haystack: Haystack = new Map();
  const captures = await ext.table('captures', runId);
  const exports = [
    ['zip', {}],
    ['zip', { layout: 'raw' }],
    ['wacz', {}],
    ['warc', {}],
    ['csv', {}],
    ...captures.slice(0, 4).map(({ id }) => ['html', { captureIds: [id] }]),
    ...(withMsi ? [['msi', {}]] : []),
  ];
  for (const [index, [format, more]] of exports.entries()) {
    for (const path of await ext.exportRun(runId, format, more)) {
      await add(haystack, `${format}${index}`, readFileSync(path));
      if (format !== 'msi') continue;
      for (const [name, file] of extractMsi(path)) await add(haystack, `msi/${name}`, file);
    }
  }
  return haystack;
}

/** Where each secret stands in any encoding, as "name in place". */
export function leaksIn(haystack: Haystack, secrets: Record<string, string>) {
  return Object.entries(secrets).flatMap(([name, secret]) => {
    const forms = formsOf(secret);
    return [...haystack]
      .filter(([, bytes]) => forms.some((form) => bytes.includes(form)))
      .map(([place]) => `${name} in ${place}`);
  });
}
