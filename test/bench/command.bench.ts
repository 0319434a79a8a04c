// Each command from start to exit, on a small and a large input.
import { writeFileSync } from 'node:fs';
import { columns } from '../../cli/terminal/text';
import { FORMATS, RUN_FORMATS } from '../../lib/export/catalog';
import { createWorkplace } from '../e2e/support/command';
import { serveFolder } from '../fixtures/server';
import { siteFolder } from './peers/sites';

const SIZES = [
  { pages: 10, listed: 10 },
  { pages: 1000, listed: 50_000 },
];
const server = await serveFolder(siteFolder('postgresql'));
const rows = new Map<string, string[]>();

for (const { pages, listed } of SIZES) {
  const place = await createWorkplace();
  async function time(what: string, ...args: string[]) {
    const startedAt = performance.now();
    const { code, stderr } = await place.run(...args);
    if (code !== 0) throw new Error(`${what} failed: ${stderr}`);
    const seconds = (performance.now() - startedAt) / 1000;
    rows.set(what, [...(rows.get(what) ?? []), `${seconds.toFixed(1)} s`]);
  }
  const upTo = (count: number) => ['--max-pages', String(count), '--out', 'site.zip'];
  try {
    await time('crawl, all but one page', 'crawl', server.url(), '--no-render', ...upTo(pages - 1));
    await time('resume, one page', 'resume', ...upTo(pages));
    await time('runs', 'runs');
    for (const { label, ending } of RUN_FORMATS.map((format) => FORMATS[format])) {
      await time(`export ${label}`, 'export', '--out', `out${ending}`);
    }
    const urls = Array.from({ length: listed }, (_, n) => server.url(`/index.html?row=${n}`));
    writeFileSync(place.path('urls.csv'), urls.join('\n'));
    await time('crawl --csv, one page', 'crawl', '--csv', 'urls.csv', '--no-render', ...upTo(1));
  } finally {
    await place.close();
  }
}
await server.close();
const heading = ['', ...SIZES.map(({ pages, listed }) => `${pages} pages, ${listed} listed`)];
console.log(columns([heading, ...[...rows].map((row) => row.flat())]).join('\n'));
