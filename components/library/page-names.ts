import { fileNameOf, readableUrl } from '../../lib/library/readable-url';
import { formatUrl } from '../format';

export function shortUrl(url: string): string {
  return readableUrl(formatUrl(url));
}

/** Files and some pages have no title; the end of the path stands in. */
export function titleOf({ title, url }: { title?: string; url: string }): string {
  return title || fileNameOf(url);
}
