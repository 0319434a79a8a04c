import { fileNameOf } from '../../lib/library/readable-url';

/** Files and some pages have no title; the end of the path stands in. */
export function titleOf({ title, url }: { title?: string; url: string }): string {
  return title || fileNameOf(url);
}
