import { Parser } from 'htmlparser2';
import type { Bytes } from '../../capture/exchange';
import { readUpTo } from '../fetch/read-body';
import { LIMITS } from '../limits';

export interface Sitemap {
  pages: string[];
  sitemaps: string[];
}

const ENTRY = /^(?:urlset\/url\/loc|rss\/channel\/item\/link)$/;
/** Entries lie within four elements. A broken file can nest without end, at ever greater cost. */
const DEEPEST = 64;
const LONGEST_NAME = 40;

function parseXml(xml: string): Sitemap {
  const sitemap: Sitemap = { pages: [], sitemaps: [] };
  const path: string[] = [];
  let text = '';
  const handlers: ConstructorParameters<typeof Parser>[0] = {
    onopentag(name, { href, rel = 'alternate' }) {
      path.push(
        name
          .slice(name.lastIndexOf(':') + 1)
          .slice(0, LONGEST_NAME)
          .toLowerCase(),
      );
      if (path.length > DEEPEST) parser.pause();
      text = '';
      const isLink = href && rel === 'alternate' && path.at(-1) === 'link';
      if (isLink && /^(?:urlset\/url|feed\/entry)\//.test(path.join('/'))) sitemap.pages.push(href);
    },
    ontext(more) {
      text += more;
    },
    onclosetag() {
      const place = path.join('/');
      if (ENTRY.test(place)) sitemap.pages.push(text.trim());
      if (place === 'sitemapindex/sitemap/loc') sitemap.sitemaps.push(text.trim());
      path.pop();
    },
  };
  const parser = new Parser(handlers, { xmlMode: true });
  parser.end(xml);
  return sitemap;
}

/** Reads XML, a feed or a list of lines, packed or not. Anything else is an empty sitemap. */
export async function parseSitemap(bytes: Bytes): Promise<Sitemap | 'too-large'> {
  const isPacked = bytes[0] === 0x1f && bytes[1] === 0x8b;
  const stream = new Blob([bytes]).stream();
  const { body } = await readUpTo(
    isPacked ? stream.pipeThrough(new DecompressionStream('gzip')) : stream,
    LIMITS.sitemapBytes,
  );
  if (!body) return 'too-large';
  const text = new TextDecoder().decode(body);
  if (/^\s*</.test(text)) return parseXml(text);
  return { pages: text.match(/^https?:\/\/\S+/gim) ?? [], sitemaps: [] };
}
