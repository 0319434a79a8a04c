import { createHash } from 'node:crypto';
import { watchMemory } from '../bench/peers/peak-memory';
import { launchExtension } from '../e2e/support/extension';
import { NO_SURVEY } from '../e2e/support/results';
import { jsonLines, readZip } from '../fixtures/read-zip';
import { serve } from '../fixtures/server';
import { check } from './support/checks';
import { readOptions } from './support/options';

const options = readOptions({
  modes: ['tabs', 'plain'],
  cases: ['links', 'dom', 'download', 'chunked-download', 'snapshot'],
  links: 100_000,
  'dom-mb': 20,
  'download-mb': 200,
  // An extension message holds 64 MiB.
  'snapshot-mb': 70,
});
const MB = 1_000_000;
const ROW = `<p class="row">${'Some words of a long report. '.repeat(6)}<b>Total</b></p>`;
const sha256 = (bytes: Buffer) => createHash('sha256').update(bytes).digest('hex');
const page = (body: string) => `<!doctype html><link rel="icon" href="data:,">${body}<p>The end`;
const countOf = (bytes: Buffer, text: string) => String(bytes).split(text).length - 1;

const rows = Math.ceil((options['dom-mb'] * MB) / ROW.length);
const filler = () => 'x'.repeat(options['snapshot-mb'] * MB);

/** Each gives what is served, and says whether the exported file is all of it. */
const CASES = {
  links() {
    const links = Array.from(
      { length: options.links },
      (_, n) => `<p><a href="/item/${n}">Item ${n}</a>`,
    );
    const isWhole = (file, { counts }) =>
      countOf(file, '>Item ') === options.links && counts.queued === options.links;
    return { type: 'text/html', body: page(links.join('')), isWhole };
  },
  dom() {
    const isWhole = (file) => countOf(file, '<b>Total</b>') === rows;
    return { type: 'text/html', body: page(ROW.repeat(rows)), isWhole };
  },
  download() {
    const body = createHash('shake256', { outputLength: options['download-mb'] * MB }).digest();
    return {
      type: 'application/octet-stream',
      body,
      isWhole: (file) => sha256(file) === sha256(body),
    };
  },
  'chunked-download': () => ({ ...CASES.download(), isChunked: true }),
  snapshot() {
    const isWhole = (file) => String(file).replaceAll(/[^x]+/g, '').length >= filler().length;
    return { type: 'text/html', body: page(`<p hidden>${filler()}</p>`), isWhole, mayRefuse: true };
  },
};

for (const name of options.cases) {
  const { type, body, isWhole, mayRefuse, isChunked } = CASES[name]();
  const headers = { 'content-type': type, ...(!isChunked && { 'content-length': body.length }) };
  const site = await serve((_, response) => response.writeHead(200, headers).end(body));
  for (const mode of options.modes) {
    const ext = await launchExtension();
    const peakMemory = watchMemory(ext.browser.process().pid);
    const capturePeak = watchMemory(ext.browser.process().pid);
    try {
      const startedAt = Date.now();
      const seconds = () => ((Date.now() - startedAt) / 1000).toFixed(1);
      const settings = { ...NO_SURVEY, render: mode === 'tabs', maxPages: 1 };
      const { id } = await ext.send('run.start', {
        urls: [site.url('/')],
        settings,
        unattended: true,
      });
      const { run, entries } = await ext.waitForRun(
        id,
        (run) => run.endedAt || run.status === 'paused',
      );
      const [{ outcome, reason, detail }] = entries;
      const ending = [outcome, reason, detail].filter(Boolean).join(', ');
      const mb = Math.round(capturePeak() / MB);
      console.log(`${name}, ${mode}: ${ending} after ${seconds()} s, in ${mb} MB at most`);
      if (mayRefuse && reason === 'too-large') continue;
      check(ending === 'captured', 'it is captured', run.notices);
      if (outcome !== 'captured') continue;
      const [path] = await ext.exportRun(id, 'zip');
      console.log(
        `  exported after ${seconds()} s, in ${Math.round(peakMemory() / MB)} MB at most`,
      );
      const files = await readZip(path);
      const line = jsonLines(files.get('pages.jsonl')).find(
        ({ outcome }) => outcome === 'captured',
      );
      check(isWhole(files.get(line.path), run), 'the export holds all of it', run.counts);
    } finally {
      peakMemory();
      capturePeak();
      await ext.close();
    }
  }
  await site.close();
}
