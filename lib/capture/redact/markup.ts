import { decodeHTML, decodeHTMLAttribute } from 'entities/decode';
import { type Finding, findingAt, shifted } from './finding';
import { findLinkTokens } from './link-tokens';
import { secrecyOf } from './names';
import { findInUrl } from './url';
import {
  isCardNumber,
  isFormSecret,
  isSecretInTextarea,
  isServedSecret,
  looksRandom,
  NAMING_ATTRIBUTES,
} from './values';

const FIELD = /<(?:input|meta)\s(?:[^<>"']|"[^"]*"|'[^']*'){0,2000}>/gi;
const TEXTAREA = /(<textarea\s(?:[^<>"']|"[^"]*"|'[^']*'){0,2000}>)([\s\S]*?)(<\/textarea|$)/gi;
const ATTRIBUTE = /(?<=[\s"'/])([^\s"'<>=/]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))/g;
/** `data-csrf="…"`, `csrfToken: '…'` and the like. The rest of the name is read on a match only. */
const ASSIGNMENT =
  /(?:token|[cx]srf|secret|key|sectok|jwt|session_?id|password)(?:\\?["']|&quot;|&#34;)?\]?\s{0,3}(?:[:=]|(?<=setItem\(["'][\w.-]{1,60}["']),)\s{0,3}(?:\\?["'`]|&quot;|&#34;)(?:Bearer )?([\w%+/=.~:|-]{16,})(?=\\?["'`]|&quot;|&#34;)/gi;
/** A parameter that is long enough to be a token, or an account in a URL. */
const URL_WITH_VALUE =
  /[?&;#]([\w.%[\]-]{1,60})=[\w%.~+/-]{8}|:\/\/[^\s/"'<>@:]{1,99}:[^\s/"'<>@]{1,99}@/g;
const QUOTED_JWT = /(?<=["' ;])eyJ[\w-]{6,}\.[\w-]{6,}\.[\w-]{16,}/g;
const URL_END = /[\s"'<>`\\]|&quot;|$/g;

interface Attribute {
  value: string;
  written: string;
  start: number;
}

function attributesOf(tag: string, offset: number): Map<string, Attribute> {
  const attributes = new Map<string, Attribute>();
  for (const match of tag.matchAll(ATTRIBUTE)) {
    const written = match[2] ?? match[3] ?? match[4] ?? '';
    const end = offset + match.index + match[0].length - (match[4] ? 0 : 1);
    const value = decodeHTMLAttribute(written);
    attributes.set(match[1]?.toLowerCase() ?? '', { value, written, start: end - written.length });
  }
  return attributes;
}

function findInFields(html: string, passwordNames: Set<string>): Finding[] {
  return [...html.matchAll(FIELD)].flatMap(({ 0: tag, index }) => {
    const attributes = attributesOf(tag, index);
    const type = attributes.get('type')?.value.toLowerCase();
    const name = (attributes.get('name') ?? attributes.get('id'))?.value ?? '';
    if (type === 'password' && name) passwordNames.add(name);
    const held = attributes.get('value') ?? attributes.get('content');
    if (!held?.value) return [];
    const test = type === 'hidden' ? isFormSecret : isServedSecret;
    const isSecret =
      type === 'password' ||
      (type !== 'hidden' && isCardNumber(held.value)) ||
      test(name, held.value);
    return isSecret ? findingAt(held.start, held.written, held.value) : [];
  });
}

/** Tells, for rising offsets, which stand in a tag or a script, as opposed to what is shown. */
function codeTester(html: string): (offset: number) => boolean {
  const code = /<script\b[\s\S]*?(?:<\/script|$)|<[a-z](?:[^<>"]|"[^"]*"){0,2000}/gi;
  let start = 0;
  let end = 0;
  return (offset) => {
    while (end <= offset) {
      const match = code.exec(html);
      [start, end] = match ? [match.index, code.lastIndex] : [Infinity, Infinity];
    }
    return start <= offset;
  };
}

function findInTextareas(html: string): Finding[] {
  const isCode = codeTester(html);
  return [...html.matchAll(TEXTAREA)].flatMap(({ 1: tag = '', 2: text = '', 3: end, index }) => {
    const written = text.trim();
    const start = index + tag.length + text.indexOf(written);
    if (!written || !end) return [];
    const value = decodeHTML(written);
    const attributes = attributesOf(tag, index);
    const names = NAMING_ATTRIBUTES.map((name) => attributes.get(name)?.value);
    const isSecret = isCardNumber(value) || names.some((it) => it && isSecretInTextarea(it, value));
    // In a script, what stands between the tags is code that joins a value in.
    return isSecret && !isCode(start) ? findingAt(start, written, value) : [];
  });
}

export function findInAssignments(html: string, isCode = codeTester(html)): Finding[] {
  return [...html.matchAll(ASSIGNMENT)].flatMap(({ 0: whole, 1: value = '', index }) => {
    const before = /[\w-]*$/.exec(html.slice(Math.max(0, index - 40), index))?.[0];
    const name = `${before}${/^\w+/.exec(whole)?.[0]}`;
    const isSecret = looksRandom(value) && isServedSecret(name, value) && isCode(index);
    return isSecret ? findingAt(index + whole.length - value.length, value) : [];
  });
}

function findJwts(html: string): Finding[] {
  if (!html.includes('eyJ')) return [];
  const isCode = codeTester(html);
  return [...html.matchAll(QUOTED_JWT)].flatMap(({ 0: jwt, index }) =>
    isCode(index) ? findingAt(index, jwt) : [],
  );
}

function findInLinks(html: string): Finding[] {
  const isCode = codeTester(html);
  const findings: Finding[] = [];
  let end = 0;
  for (const { 1: name, index } of html.matchAll(URL_WITH_VALUE)) {
    if (index < end || (name && !secrecyOf(name)) || !isCode(index)) continue;
    const start = name ? index : index + 1;
    URL_END.lastIndex = start;
    end = URL_END.exec(html)?.index ?? html.length;
    const url = html.slice(start, end).replace(/^;/, html[start - 1] === 'p' ? '&' : ';');
    findings.push(...shifted(findInUrl(url), start));
  }
  return findings;
}

function findInLinkPaths(html: string): Finding[] {
  const isCode = codeTester(html);
  return findLinkTokens(html).filter(({ start }) => isCode(start));
}

/**
 * The secrets in a page's fields, attributes and inline scripts. The text that it shows is never
 * judged. The names of its password fields are added to `passwordNames`.
 */
export function findInMarkup(html: string, passwordNames: Set<string>): Finding[] {
  return [
    ...findInFields(html, passwordNames),
    ...findInTextareas(html),
    ...findInAssignments(html),
    ...findJwts(html),
    ...findInLinks(html),
    ...findInLinkPaths(html),
  ];
}
