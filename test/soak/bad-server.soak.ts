import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { hasEnded } from '../../lib/run/status';
import { launchExtension } from '../e2e/support/extension';
import { entryAt, NO_SURVEY, pathOf } from '../e2e/support/results';
import { jsonLines, readZip } from '../fixtures/read-zip';
import { serve } from '../fixtures/server';
import { check, checkNone } from './support/checks';
import { FAULTS } from './support/faults';
import { readOptions } from './support/options';

const options = readOptions({
  modes: ['tabs', 'plain'],
  faults: Object.keys(FAULTS),
  kinds: ['page', 'file', 'style', 'image', 'script', 'data'],
  timeout: 15,
});

/** Each kind's type, what surrounds its text, and how a page loads it. */
const KINDS = {
  page: ['text/html', '<!doctype html><link rel="icon" href="data:,"><p>Page<!--', '-->'],
  file: ['application/pdf', '%PDF-', ''],
  style: [
    'text/css',
    'p { color: red } /*',
    '*/',
    (url) => `<link rel="stylesheet" href="${url}">`,
  ],
  image: [
    'image/svg+xml',
    '<svg xmlns="http://www.w3.org/2000/svg"><!--',
    '--></svg>',
    (url) => `<img src="${url}">`,
  ],
  script: ['text/javascript', '/*', '*/', (url) => `<script src="${url}"></script>`],
  data: [
    'application/json',
    '"',
    '"',
    (url) => `<script>fetch('${url}').then(r => r.text())</script>`,
  ],
};
const FILLER = createHash('shake256', { outputLength: 8000 }).digest('hex');
const STARTS = /START(\/[\w/-]+) /;
const isCut = (bytes) => STARTS.test(String(bytes)) && !bytes.includes(' FINISH');
const cutPath = (bytes) => STARTS.exec(String(bytes))[1];

/** /FAULT/KIND is the faulty body, and /FAULT/KIND/user a sound page that loads it. */
const site = await serve((request, response) => {
  const [, fault, kind, isUser] = request.url.split('/');
  if (!KINDS[kind]) return response.writeHead(404).end();
  const [type, before, after, load] = KINDS[kind];
  if (isUser)
    return response.end(`<link rel="icon" href="data:,"><p>User${load(`/${fault}/${kind}`)}`);
  response.setHeader('content-type', type);
  FAULTS[fault](response, Buffer.from(`${before}START${request.url} ${FILLER} FINISH${after}`));
});

function rightEndings(fault: string, kind: string, render: boolean) {
  const isShown = kind === 'page' && render;
  if (fault === 'slow') return ['captured'];
  if (/^(severed|short)/.test(fault)) return ['failed network-error'];
  if (fault === 'endless')
    return ['skipped too-large', 'failed timeout'].concat(isShown ? 'captured incomplete' : []);
  return [isShown && fault !== 'silent' ? 'captured incomplete' : 'failed timeout'];
}

async function checkOutcome(result, fault: string, kind: string, render: boolean) {
  const path = `/${fault}/${kind}`;
  const entry = entryAt(result, KINDS[kind][3] ? `${path}/user` : path);
  const ending = [entry.outcome, entry.reason].filter(Boolean).join(' ');
  if (!KINDS[kind][3]) {
    const right = rightEndings(fault, kind, render);
    return check(right.includes(ending), `${path} ends as ${right.join(' or ')}`, [
      ending,
      entry.detail,
    ]);
  }
  check(entry.outcome === 'captured', `the page that loads ${path} is captured`, [
    ending,
    entry.detail,
  ]);
  const capture = result.captures.find(({ key }) => key === entry.key);
  const isStored = result.responses.some(({ url, gap }) => pathOf(url) === path && !gap);
  if (fault === 'slow') check(isStored, `${path} is stored`);
  else if (capture)
    check(capture.missing?.includes(site.url(path)), `${path} is listed as missing`, ending);
}

async function checkNothingCutLooksWhole({ run, entries, captures, responses }) {
  const incomplete = entries.filter(({ reason }) => reason === 'incomplete');
  const isAdmitted = (bytes) => incomplete.some(({ url }) => pathOf(url) === cutPath(bytes));
  const asWhole = [];
  for (const { url, body, gap, key } of [...captures, ...responses]) {
    if (!body || gap || incomplete.some((entry) => entry.key === key)) continue;
    if (isCut(await ext.body(body))) asWhole.push(url);
  }
  checkNone(asWhole, 'the store marks every cut body');

  for (const layout of ['offline', 'raw']) {
    const files = await readZip((await ext.exportRun(run.id, 'zip', { layout }))[0]);
    const marked = jsonLines(files.get('pages.jsonl')).filter((it) => it.reason === 'incomplete');
    const cut = [...files].filter(
      ([path, bytes]) => isCut(bytes) && !marked.some((it) => it.path === path),
    );
    checkNone(
      cut.map(([path]) => path),
      `the ${layout} ZIP marks every cut body`,
    );
  }
  const warc = gunzipSync(readFileSync((await ext.exportRun(run.id, 'warc'))[0]));
  const unmarked = String(warc)
    .split(/^WARC\/1\.\d\r\n/m)
    .filter((record) => isCut(record) && !/^WARC-Truncated:/im.test(record))
    .filter((record) => !isAdmitted(record));
  checkNone(unmarked.map(cutPath), 'the WARC marks every cut body');
}

const ext = await launchExtension();
try {
  for (const mode of options.modes) {
    const render = mode === 'tabs';
    const kinds = options.kinds.filter((kind) => render || !['script', 'data'].includes(kind));
    for (const fault of options.faults) {
      const startedAt = Date.now();
      const urls = kinds.map((kind) =>
        site.url(`/${fault}/${kind}${KINDS[kind][3] ? '/user' : ''}`),
      );
      const settings = {
        ...NO_SURVEY,
        render,
        timeout: options.timeout,
        retries: 0,
      };
      const { id: runId } = await ext.send('run.start', { urls, settings, unattended: true });
      const latest = startedAt + (kinds.length * options.timeout + 30) * 1000;
      const result = await ext.waitForRun(
        runId,
        (run) => hasEnded(run.status) || Date.now() > latest,
      );
      console.log(`${mode}, ${fault}: ${((Date.now() - startedAt) / 1000).toFixed(1)} s`);
      check(result.run.status === 'complete', 'the run ends by itself', result.run.status);
      for (const kind of kinds) await checkOutcome(result, fault, kind, render);
      if (result.captures.length > 0) await checkNothingCutLooksWhole(result);
      await ext.send('run.cancel', { runId }).catch(() => {});
      await ext.send('run.delete', { runId });
    }
  }
} finally {
  await Promise.all([ext.close(), site.close()]);
}
