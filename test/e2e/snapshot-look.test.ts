import { pathToFileURL } from 'node:url';
import { PNG } from 'pngjs';
import type { Page } from 'puppeteer-core';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { ODD_PAGES, ODD_RESOURCES } from '../fixtures/odd-pages';
import { type Server, serve } from '../fixtures/server';
import { type Extension, launchExtension } from './support/extension';
import { differingPixels, openViewer, pictureOf, unzipRun } from './support/saved-pages';

const names = Object.keys(ODD_PAGES);
const pathOf = (name) => `/page-${names.indexOf(name)}`;
const live = new Map();
let extension: Extension;
let server: Server;
let tab: Page;
let crawled: Awaited<ReturnType<Extension['crawl']>>;
let saved: Awaited<ReturnType<typeof unzipRun>>;

beforeAll(async () => {
  const pages = Object.fromEntries(names.map((name) => [pathOf(name), ODD_PAGES[name]]));
  server = await serve({ ...ODD_RESOURCES, ...pages });
  extension = await launchExtension();
  crawled = await extension.crawl(
    names.map((name) => server.url(pathOf(name))),
    { depth: 0, timeout: 30 },
  );
  saved = await unzipRun(extension, crawled.run.id);
  tab = await openViewer(extension);
  for (const name of names) live.set(name, await pictureOf(tab, server.url(pathOf(name))));
  await server.close();
});

afterAll(() => extension?.close());

async function expectLikeLive(name, url) {
  const original = live.get(name);
  const blank = new PNG(original);
  blank.data.fill(255);
  expect(differingPixels(original, blank)).toBeGreaterThan(40);
  const copy = await pictureOf(tab, url);
  expect(differingPixels(original, copy)).toBe(0);
}

describe('opened from the ZIP with the server off, a page looks as it did', () => {
  test.for(names)('with %s', (name) => expectLikeLive(name, saved.urlOf(server.url(pathOf(name)))));
});

describe('as a single file, a page looks as it did', () => {
  test.for(names.filter((name) => /sheets|frames|blobs|imports|1251/.test(name)))(
    'with %s',
    async (name) => {
      const { id } = crawled.captures.find(({ url }) => url === server.url(pathOf(name)));
      const [file] = await extension.exportRun(crawled.run.id, 'html', { captureIds: [id] });
      await expectLikeLive(name, pathToFileURL(file).href);
    },
  );
});
