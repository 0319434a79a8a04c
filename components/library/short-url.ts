import { readableUrl } from '../../lib/library/readable-url';
import { formatUrl } from '../format';

export function shortUrl(url: string): string {
  return readableUrl(formatUrl(url));
}
