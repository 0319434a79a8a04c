import { editText } from './edits';
import { percentDecoded } from './encodings';
import { type Finding, findingAt, findingsWithin, shifted } from './finding';
import { findLinkTokens } from './link-tokens';
import { isSentSecret, looksLikeCredential } from './values';

export type FieldTest = (name: string, value: string) => boolean;

const ACCOUNT = /(?<=^(?:[a-z][a-z\d+.-]*:)?\/\/)[^/?#]*@/i;
/** In the query, the fragment or a path segment. A nested URL's query starts a new parameter. */
const PARAMETER = /(?<=^|[?&;#])([^?&;#=/\s]{1,200})=([^?&;#\s]*)/g;
/** A JWT as a path segment, and ASP.NET's session and sign-in ticket without cookies. */
const IN_PATH = /(?<=[/#])eyJ[\w-]{6,}\.[\w-]{6,}\.[\w-]+|(?<=[()][SF]\()[\w-]{20,}(?=\))/g;
const DEEPEST_NESTING = 3;

/** A return address or a callback, encoded as one parameter of another URL. */
function findInNestedUrl(start: number, written: string, test: FieldTest, depth: number) {
  if (depth >= DEEPEST_NESTING || !/%(25)*(3D|40|2F)/i.test(written)) return [];
  const inner = percentDecoded(written);
  const findings = findInUrl(inner, test, depth + 1);
  return findingsWithin(start, written, inner, findings, encodeURIComponent);
}

/** Reads a URL's parameters, or a form's body. */
export function findInParameters(text: string, test: FieldTest, depth = 0): Finding[] {
  const findings: Finding[] = [];
  // An OAuth code may be short; what marks it is the company that it keeps.
  const isGrant = /(^|[?&#;])(state|session_state|grant_type|iss)=/.test(text);
  const pathEnd = text.search(/[?&]|$/);
  for (const match of text.matchAll(PARAMETER)) {
    const [whole, name = '', parameter = ''] = match;
    const start = match.index + whole.length - parameter.length;
    const isInPath = text[match.index - 1] === ';' && match.index <= pathEnd;
    const written = isInPath ? parameter.replace(/\/.*/, '') : parameter;
    // A plus is a space in a form, but itself in a token that was not encoded.
    const isSpaced = !looksLikeCredential(written) || written.includes('%');
    const value = percentDecoded(isSpaced ? written.replaceAll('+', ' ') : written);
    const isCode = isGrant && name === 'code' && looksLikeCredential(value);
    findings.push(
      ...(isCode || test(percentDecoded(name), value)
        ? findingAt(start, written, value)
        : findInNestedUrl(start, written, test, depth)),
    );
  }
  return findings;
}

/** The password of `name:password`. An API key stands as a name with none. */
export function secretOfAccount(account: string): string {
  const [name = '', ...password] = account.split(':');
  return password.join(':') || name;
}

/** The secrets in an absolute or relative URL. */
export function findInUrl(url: string, test: FieldTest = isSentSecret, depth = 0): Finding[] {
  if (url.startsWith('data:')) return [];
  const findings = findLinkTokens(url);
  if (!/[=@(]|eyJ/.test(url)) return findings;
  findings.push(...findInParameters(url, test, depth));
  for (const match of url.matchAll(IN_PATH)) findings.push(...findingAt(match.index, match[0]));
  const account = ACCOUNT.exec(url);
  if (account) {
    const secret = percentDecoded(secretOfAccount(account[0].slice(0, -1)));
    findings.push({
      start: account.index,
      end: account.index + account[0].length,
      text: '',
      secret,
    });
  }
  return findings;
}

/** The same for URLs that stand among other text, as in a header or an attribute. */
export function findInUrlsOf(text: string): Finding[] {
  return [
    ...text.replaceAll('&amp;', '&&&&&').matchAll(/(?<=url=|^|[\s<"'(])(?!url[=(])[^\s<>"']+/gi),
  ].flatMap((url) => shifted(findInUrl(url[0]), url.index));
}

/** The URL without its account, and with stand-ins for the secrets that their names give away. */
export function redactUrl(url: string): string {
  return editText(url, findInUrl(url));
}
