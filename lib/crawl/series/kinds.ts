import { isIncidental, splitParameter } from '../parameters';

/** URLs that differ only in a date, in a number, or in how filters are combined. */
export interface Series {
  kind: keyof typeof PATIENCE;
  name: string;
}

/** How many pages in a row may show nothing new before their series counts as endless. */
export const PATIENCE = { dates: 12, numbers: 30, filters: 30 } as const;

const DATE =
  /(?<!\d)(?:1[89]|2\d)\d\d[-/_.]?(?:0?[1-9]|1[0-2]|W\d\d)(?:[-/_.]?[0-3]?\d)?(?!\d)(?<![/=]\d{5})|[?&](?:\w*date|year|month|week|day)=-?\d|calendar.*\d/i;
const FEWEST_FILTERS = 2;

export function seriesOf(url: string): Series | undefined {
  const [path = '', query = ''] = url.slice(url.indexOf('/', 8)).split('?');
  const origin = url.slice(0, url.indexOf('/', 8));
  const parameters = query
    .split('&')
    .filter(Boolean)
    .map(splitParameter)
    .filter(({ name, value }) => !isIncidental(name, value));
  const address = `${path}?${parameters.map(({ name, value }) => `${name}=${value}`).join('&')}`;
  const shape = origin + address.replace(/-?\d+/g, '0');
  if (DATE.test(address)) return { kind: 'dates', name: shape };
  if (parameters.length >= FEWEST_FILTERS) return { kind: 'filters', name: origin + path };
  return /\d/.test(address) ? { kind: 'numbers', name: shape } : undefined;
}
