import { rawMarkup } from '../../../lib/capture/compare/page-text';
import type { Extension } from './extension';

type Result = Awaited<ReturnType<Extension['waitForRun']>>;

export const pathOf = (url: string) => url.replace(/^\w+:\/\/[^/]+/, '');

export const linksTo = (paths: string[]) =>
  paths.map((path) => `<a href="${path}">${path}</a>`).join(' ');

/** Crawls of small fixtures have no use for the two requests that look for sitemaps. */
export const NO_SURVEY = { sitemap: false, robotsSitemaps: false };

export function entryAt({ entries }: Result, path: string) {
  return entries.find(({ url }) => pathOf(url) === path);
}

export function capturedPaths({ entries }: Result) {
  return entries.flatMap(({ url, outcome }) => (outcome === 'captured' ? pathOf(url) : [])).sort();
}

/** The latest stored markup of a page, without its scripts, whose source would match any search. */
export async function markupAt(ext: Extension, result: Result, path: string) {
  const capture = result.captures.findLast(({ key }) => key === entryAt(result, path)?.key);
  if (!capture)
    throw new Error(`${path} was not captured: ${JSON.stringify(entryAt(result, path))}`);
  const { documents } = JSON.parse(String(await ext.body(capture.body)));
  return documents
    .map(rawMarkup)
    .join('')
    .replace(/<script.*?<\/script>/gs, '');
}

/** The tabs that show a web page, or nothing yet. */
export function webTabs(ext: Extension) {
  return ext.page.evaluate(async () =>
    (await chrome.tabs.query({})).filter(({ url }) => !/^(chrome|moz-)/.test(url)),
  );
}

export const sendEvents = (_, response) => {
  response.writeHead(200, { 'content-type': 'text/event-stream' }).write('data: hello\n\n');
};

export const redirectTo =
  (location: string, status = 302) =>
  (_, response) =>
    response.writeHead(status, { location }).end();
