import { parse as parseHost } from 'tldts';
import { LIMITS } from '../crawl/limits';

const SCHEME = /^https?:\/\//i;
const BARE = /^(?:\/\/)?(\[[\da-f:]+\]|[\p{L}\p{N}][\p{L}\p{N}_.-]*)(:\d{2,5})?([/?#].*)?$/iu;
const MACHINE = /^(localhost|\[.*:.*\]|(\d{1,3}\.){3}\d{1,3})$/i;
const FILE_ENDING = /\.(html?|aspx?|php|jsp|pdf|docx?|xlsx?|csv|txt|png|jpe?g|gif|json|xml)$/i;

/** How surely a cell is a web address. Among columns, the surest holds the URLs. */
export const LIKENESS = { none: 0, privateName: 1, host: 2, scheme: 3 } as const;

/** Without the spaces, invisible marks, quotes and brackets that copying puts around a URL. */
export function cleanCell(cell: string): string {
  const text = cell.replace(/[\u200b\u200e\u200f\u2060\ufeff]/g, '').trim();
  return /^["'“‘<].*["'”’>]$/.test(text) ? text.slice(1, -1).trim() : text;
}

export function urlLikeness(cell: string): number {
  if (cell.length > LIMITS.urlLength) return LIKENESS.none;
  if (SCHEME.test(cell)) return /[\r\n\t]/.test(cell) ? LIKENESS.none : LIKENESS.scheme;
  const [, host, port, path] = BARE.exec(cell) ?? [];
  if (!host) return LIKENESS.none;
  if (MACHINE.test(host)) return LIKENESS.host;
  // Numbers, dates, times and file names have the shape of a host too.
  if (!/(^|\.)\p{L}[^.]+\.?$/u.test(host) || FILE_ENDING.test(host)) return LIKENESS.none;
  const { isIcann, domain } = parseHost(host);
  if (port || (isIcann && domain)) return LIKENESS.host;
  return host.includes('.') || path?.startsWith('/') ? LIKENESS.privateName : LIKENESS.none;
}

export function hasScheme(cell: string): boolean {
  return urlLikeness(cell) === LIKENESS.scheme;
}

/** Whether `rest` reads as more of the same URL, after a space or a separator within it. */
export function continuesUrl(rest: string): boolean {
  const isAnother = urlLikeness(rest) >= LIKENESS.host;
  return !isAnother && (/^\S*[\w%][/=][\w%]/.test(rest) || FILE_ENDING.test(rest));
}

const SURROUNDINGS = /^[<("'“‘[]+|[>"'”’,;|]{1,4}$/g;
const SPACE_IN_HOST = /^https?:\/\/[^./:\s]+ [^/\s:]+\./i;

/** Cuts at spaces, and at a separator that cannot be within a URL. */
function wordsOf(line: string): string[] {
  return line.split(/\s+/).flatMap((word) => {
    if (!word.includes('/')) return word.split(/[,;|]/).filter(Boolean);
    const [start = ''] = word.split('?', 1);
    const words = start.split(/[,;|](?=https?:\/\/)/i);
    return [...words.slice(0, -1), words.at(-1) + word.slice(start.length)];
  });
}

/** The URLs in a line of free text: alone, several, after a bullet, or beside a remark. */
export function urlsInText(text: string): string[] {
  const line = cleanCell(text.replace(/^\s*([-*•]|\d+[.)])\s+|[,;]\s*$/g, ''));
  const markdown = /^\[[^\]]*\]\((\S+)\)$/.exec(line)?.[1];
  if (markdown) return [markdown];
  if (SPACE_IN_HOST.test(line)) return [];
  const pieces = wordsOf(line);
  if (pieces.length < 2) return pieces.filter(urlLikeness);
  const words = pieces.map((word) => word.replace(SURROUNDINGS, ''));
  const isAddress = (word: string) => urlLikeness(word) >= LIKENESS.host;
  if (words.every(isAddress)) return words;
  const urls = words.filter(hasScheme);
  const hasSpacesInPath = urls.length === 1 && /^https?:\/\/[^/\s]+\/\S*[^/\s]( \S+)+$/i.test(line);
  if (hasSpacesInPath && continuesUrl(words.at(-1) ?? '')) return [line];
  return urls.length ? urls : words.slice(0, 1).filter(isAddress);
}
