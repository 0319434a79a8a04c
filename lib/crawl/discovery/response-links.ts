import type { Exchange } from '../../capture/exchange';
import { stylesheetReferences, stylesheetText } from '../../css/references';
import { normalizeUrl } from '../identity';
import type { FoundLink, LinkSource } from '../link';
import { readMarkup } from '../markup/parsed-page';
import { isAsset, refreshTarget, sourceOfRelation } from '../markup/written-urls';

const LARGEST_READ = 10 * 1024 * 1024;

function linksTo(urls: (string | undefined)[], base: string, source: LinkSource): FoundLink[] {
  return urls.flatMap((written) => {
    const url = written && normalizeUrl(written, base);
    return url ? [{ url, source }] : [];
  });
}

function targetsOfHeader(name: string, value: string): (string | undefined)[] {
  if (name === 'refresh') return [refreshTarget(value)];
  if (name === 'content-location' || name === 'location') return [value];
  if (name !== 'link') return [];
  return Array.from(value.matchAll(/<([^<>]*)>([^<]*)/g), ([, url = '', parameters = '']) => {
    const rel = /rel\s*=\s*("[^"]*"|[^\s;,]*)/i.exec(parameters)?.[1] ?? '';
    return sourceOfRelation(rel) && !isAsset(url) ? url : undefined;
  });
}

export function headerLinks({ url, headers }: Exchange): FoundLink[] {
  const targets = headers.flatMap(([name, value]) => targetsOfHeader(name.toLowerCase(), value));
  return linksTo(targets, url, 'header');
}

/** The documents that a stylesheet names. Its pictures and fonts are resources of the page. */
export function stylesheetLinks({ url, headers, body }: Exchange): FoundLink[] {
  const css = body ? stylesheetText({ bytes: body, url, headers }) : '';
  // Most sheets name nothing but assets, which can be seen without reading them properly.
  const written = Array.from(css.matchAll(/url\(\s*["']?([^"')]*)/gi), (match) => match[1] ?? '');
  if (written.every((it) => isAsset(it) || /^(?:data:|#|%23)/.test(it))) return [];
  const targets = stylesheetReferences(css, url).filter(
    (it) => it.kind === 'resource' && !isAsset(it.url),
  );
  return linksTo(
    targets.map((it) => it.url),
    url,
    'stylesheet',
  );
}

/** A share target and a protocol or file handler take input, so they are no pages to open. */
function manifestLinks(text: string, base: string): FoundLink[] {
  try {
    const { start_url, shortcuts, icons, screenshots } = JSON.parse(text);
    const listed = [shortcuts, icons, screenshots].flat().map((it) => it?.url ?? it?.src);
    const urls = [start_url, ...listed].filter((url) => typeof url === 'string');
    return linksTo(urls, base, 'manifest');
  } catch {
    return [];
  }
}

/** The URLs in a document that is no web page. */
export function fileLinks(file: Exchange): FoundLink[] {
  const { body, mimeType, url } = file;
  if (mimeType === 'text/css') return stylesheetLinks(file);
  if (!body || body.length > LARGEST_READ) return [];
  if (mimeType === 'image/svg+xml') return readMarkup(new TextDecoder().decode(body), url);
  if (!/json|manifest/.test(mimeType + url)) return [];
  const text = new TextDecoder().decode(body);
  return /"(?:start_url|shortcuts)"/.test(text) ? manifestLinks(text, url) : [];
}
