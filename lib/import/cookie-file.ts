import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import * as v from 'valibot';
import type { ItemsByOrigin } from '../page/probe/report';
import { InputError } from '../protocol/input-error';

export interface Cookie {
  name: string;
  value: string;
  /** With a leading dot when it holds for sub-domains too. */
  domain: string;
  path: string;
  /** In seconds since 1970. Not above 0 for one that goes with its browser. */
  expires: number;
  httpOnly: boolean;
  secure: boolean;
  sameSite?: 'Strict' | 'Lax' | 'None';
  /** The top-level site under which alone it is sent. */
  partitionKey?: string;
}

/** A sign-in as a file holds it. */
export interface SavedSignIn {
  cookies: Cookie[];
  localStorage: ItemsByOrigin;
  /** What the file holds and cannot be used. */
  warnings: string[];
}

const HTTP_ONLY = /^#HttpOnly_/i;
const FIELDS =
  /^(\S+)\t(true|false)\t(\/[^\t]*)\t(true|false)\t(-?\d*(?:\.\d+)?)\t([^\t]*)\t?(.*)$/i;

const STORAGE_STATE = v.object({
  cookies: v.array(
    v.object({
      name: v.string(),
      value: v.string(),
      domain: v.pipe(v.string(), v.nonEmpty()),
      path: v.optional(v.string(), '/'),
      expires: v.optional(v.number(), -1),
      httpOnly: v.optional(v.boolean(), false),
      secure: v.optional(v.boolean(), false),
      sameSite: v.optional(v.picklist(['Strict', 'Lax', 'None'])),
      partitionKey: v.optional(v.string()),
    }),
  ),
  origins: v.optional(
    v.array(
      v.object({
        origin: v.pipe(v.string(), v.url()),
        localStorage: v.optional(v.array(v.object({ name: v.string(), value: v.string() })), []),
        indexedDB: v.optional(v.array(v.unknown()), []),
      }),
    ),
    [],
  ),
});

/** A line that was pasted may have spaces for its tabs, or around them. */
function withTabs(line: string): string {
  if (line.includes('\t'))
    return line
      .split('\t')
      .map((field) => field.trim())
      .join('\t');
  const words = line.split(/ +/);
  return [...words.slice(0, 6), words.slice(6).join(' ')].join('\t');
}

function cookieOnLine(line: string, number: number): Cookie {
  const match = FIELDS.exec(withTabs(line.replace(HTTP_ONLY, '')));
  if (!match) {
    throw new InputError(
      `line ${number} is no cookie. A cookies.txt has domain, TRUE or FALSE, path, TRUE or FALSE, expiry, name and value on each line`,
    );
  }
  const [, host = '', isWide = '', path = '', secure = '', expires = '', name = '', value = ''] =
    match;
  // Wget writes the port, which cookies take no notice of.
  const domain = host.replace(/^\.|(?<!:):\d+$/g, '');
  return {
    name,
    value,
    domain: /true/i.test(isWide) || host.startsWith('.') ? `.${domain}` : domain,
    path,
    expires: Number(expires),
    httpOnly: HTTP_ONLY.test(line),
    secure: /true/i.test(secure),
  };
}

function parseCookiesTxt(text: string): SavedSignIn {
  const cookies = text.split(/\r\n?|\n/).flatMap((written, index) => {
    const line = written.trim();
    const isComment = line.startsWith('#') && !HTTP_ONLY.test(line);
    return line && !isComment ? cookieOnLine(line, index + 1) : [];
  });
  return { cookies, localStorage: {}, warnings: [] };
}

/** The parsers' own messages are not passed on, because they quote what they met. */
function parseStorageState(text: string): SavedSignIn {
  const result = v.safeParse(v.pipe(v.string(), v.parseJson(), STORAGE_STATE), text);
  if (!result.success) {
    const [issue] = result.issues;
    if (issue.type === 'parse_json') throw new InputError('it is not valid JSON');
    const place = v.getDotPath(issue) ?? 'cookies';
    throw new InputError(`it is no Playwright storage state: "${place}" is missing or wrong`);
  }
  const { cookies, origins } = result.output;
  const stores = origins.flatMap(({ origin, localStorage }) => {
    const items = Object.fromEntries(localStorage.map(({ name, value }) => [name, value]));
    return localStorage.length > 0 ? [[new URL(origin).origin, items] as const] : [];
  });
  const warnings = origins.flatMap(({ origin, indexedDB }) =>
    indexedDB.length > 0 ? `The IndexedDB contents of ${origin} are not restored.` : [],
  );
  return { cookies, localStorage: Object.fromEntries(stores), warnings };
}

/** Reads a cookies.txt or a Playwright storage state. No message quotes a value. */
export function parseCookieFile(bytes: Uint8Array, now = Date.now()): SavedSignIn {
  const text = legacyHookDecode(bytes, 'utf-8');
  const saved = /^\s*[{[]/.test(text) ? parseStorageState(text) : parseCookiesTxt(text);
  const cookies = saved.cookies.filter(({ expires }) => expires <= 0 || expires * 1000 > now);
  const expired = saved.cookies.length - cookies.length;
  if (cookies.length + Object.keys(saved.localStorage).length === 0)
    throw new InputError(expired ? 'all of its cookies have expired' : 'it holds no cookies');
  if (expired)
    saved.warnings.push(`${expired} of its ${saved.cookies.length} cookies had expired.`);
  return { ...saved, cookies };
}
