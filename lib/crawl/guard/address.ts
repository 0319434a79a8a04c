import { decodeComponent, isIncidental, type Parameter, splitParameter } from '../parameters';
import { DESTRUCTIVE, READING_FOLDER } from './vocabulary';
import { wordsOf } from './words';

const STATIC_FILE = /\.(?:x?html?|md|rst|txt|pdf|docx?|xlsx?|pptx?|zip|png|jpe?g|gif|svg|py|js)$/i;
const SCRIPT = /\.(?:php|aspx?|ashx|jsp|cfm|cgi|pl|do|action)$/i;
const RECORD = /^\d+(?:\.\w+)?$|^(?=.*\d)[\da-f-]{8,}$|^[a-z]{1,5}[-_]?\d+$/i;
const RECORD_PARAMETER =
  /^(?:id|ids|uid|pk|item|record|row|user|post|key|token)$|[_-]id$|[a-z]I[dD]$/;

export interface Segment {
  /** Without the file's ending. */
  words: string[];
  isRecord: boolean;
}

/** A URL taken apart for the guard. A hash route counts as more path and query. */
export interface Address {
  segments: Segment[];
  parameters: Parameter[];
  /** It names a record, in its path or in its query. */
  hasRecord: boolean;
  hasRecordParameter: boolean;
  /** It has a query that says more than who asks. */
  hasQuery: boolean;
  isStaticFile: boolean;
  isScript: boolean;
  inReadingFolder: boolean;
}

export function parametersOf(query: string): Parameter[] {
  return query.split(/[&;]/).filter(Boolean).map(splitParameter);
}

export function parseAddress(url: string): Address {
  const { pathname, search, hash } = new URL(url);
  const [route = '', routeQuery = ''] = hash.replace(/^#!?/, '').split('?');
  const names = `${pathname}/${route}`
    .split('/')
    .map((name) => decodeComponent(name.replace(/;.*/, '')))
    .filter(Boolean);
  const segments = names.map((name) => ({
    words: wordsOf(name.replace(/\.(?:[a-z]{2,5}\d?|action)$/i, '')),
    isRecord: RECORD.test(name),
  }));
  const parameters = parametersOf(`${search.slice(1)}&${routeQuery}`);
  const hasRecordParameter = parameters.some(({ name }) => RECORD_PARAMETER.test(name));
  return {
    segments,
    parameters,
    hasRecord: hasRecordParameter || segments.some(({ isRecord }) => isRecord),
    hasRecordParameter,
    hasQuery: parameters.some(({ name, value }) => !isIncidental(name, value)),
    isStaticFile: STATIC_FILE.test(names.at(-1) ?? ''),
    isScript: SCRIPT.test(names.at(-1) ?? ''),
    inReadingFolder: segments.slice(0, -1).some(({ words }) => READING_FOLDER.has(words.join(''))),
  };
}

/** An article's or a file's address: it has no query and acts on no record. */
export function isDocumentLike(address: Address): boolean {
  const { segments, hasQuery, hasRecord, isStaticFile, inReadingFolder } = address;
  const name = segments.at(-1);
  if (hasQuery || !name || name.isRecord) return false;
  const isLongTitle = name.words.length > 3;
  if (address.isScript && !isLongTitle && DESTRUCTIVE.find(name.words)?.at === 0) return false;
  if (segments.at(-2)?.isRecord && !isLongTitle) {
    return isStaticFile ? inReadingFolder : inReadingFolder && name.words.length > 2;
  }
  return isStaticFile || inReadingFolder || (isLongTitle && (!hasRecord || segments.length > 2));
}
