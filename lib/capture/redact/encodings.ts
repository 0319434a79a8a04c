import { byteText } from './edits';

const utf8 = new TextEncoder();
/** Far past any real token. A longer value is looked for only as it is. */
const LONGEST_ENCODED = 100_000;

export function toBase64(text: string): string {
  return btoa(Array.from(utf8.encode(text), (byte) => String.fromCharCode(byte)).join(''));
}

export function urlSafe(base64: string): string {
  return base64.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
}

/** Reads both alphabets. Nothing when it is not base64. */
export function fromBase64(base64: string): string | undefined {
  try {
    const binary = atob(base64.replaceAll('-', '+').replaceAll('_', '/'));
    return new TextDecoder().decode(Uint8Array.from(binary, (char) => char.charCodeAt(0)));
  } catch {
    return undefined;
  }
}

export function percentDecoded(text: string): string {
  try {
    return text.includes('%') ? decodeURIComponent(text) : text;
  } catch {
    return text;
  }
}

const hex = (code: number, width: number) => code.toString(16).padStart(width, '0');
const toHex = (text: string) => Array.from(utf8.encode(text), (byte) => hex(byte, 2)).join('');
const unicodeEscape = (char: string) => `\\u${hex(char.charCodeAt(0), 4)}`;

const upperEscape = (char: string) => `\\u${hex(char.charCodeAt(0), 4).toUpperCase()}`;
const NAMED: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;' };
const decimalEntity = (char: string) => NAMED[char] ?? `&#${char.codePointAt(0)};`;
const hexEntity = (char: string) =>
  NAMED[char] ??
  (char === '"' ? '&quot;' : `&#x${char.codePointAt(0)?.toString(16).toUpperCase()};`);

/** Frameworks that escape more than they must, such as the plus and the padding of base64. */
function frameworkForms(value: string, json: string, percent: string): string[] {
  const strict = percent.replace(/[!'()*]/g, (it) => `%${toHex(it).toUpperCase()}`);
  return [
    value.replace(/[&<>"']/g, decimalEntity), // Jinja
    value.replace(/[&<>"'+]/g, decimalEntity), // Go
    value.replace(/[&<>"'+]|[^ -~]/gu, hexEntity), // ASP.NET
    value.replace(/[&<>"'`=]/g, hexEntity), // Handlebars
    value.replace(/[&<>"'`=/]/g, hexEntity).replaceAll('&#x27;', '&#39;'), // Mustache
    value.replace(/[&<>"'`+]|[^ -~]/g, upperEscape), // .NET
    json.replace(/[&<>'=]/g, unicodeEscape), // Gson
    json.replace(/[<>/]/g, upperEscape), // Nuxt
    strict,
    strict.replaceAll('%2F', '/'), // Python
  ];
}

/** The ways in which URLs, JSON and HTML write a value that holds punctuation. */
function escapedForms(value: string): string[] {
  if (/^[\w.-]+$/.test(value)) return [];
  const percent = encodeURIComponent(value.toWellFormed());
  const form = new URLSearchParams({ '': value }).toString().slice(1);
  const inUrls = [percent, form, form.replaceAll('+', '%20'), encodeURI(value.toWellFormed())];
  const json = JSON.stringify(value).slice(1, -1);
  const ascii = json.replace(/[^ -~]/g, unicodeEscape);
  const ampersands = value.replaceAll('&', '&amp;');
  const text = ampersands.replaceAll('<', '&lt;').replaceAll('>', '&gt;');
  const attribute = text.replaceAll('"', '&quot;');
  const unescaped = [
    value,
    json,
    json.replace(/[<>&]/g, unicodeEscape),
    JSON.stringify(json).slice(1, -1),
    text,
    attribute,
    ampersands.replaceAll('"', '&quot;'),
    ...['&#39;', '&#039;', '&#x27;'].map((quote) => attribute.replaceAll("'", quote)),
  ];
  return [
    ...inUrls,
    ...inUrls.map((it) => it.replace(/%../g, (code) => code.toLowerCase())),
    ...inUrls.map(encodeURIComponent),
    ...frameworkForms(value, json, percent),
    ascii,
    ascii.replaceAll('/', '\\/'),
    ...unescaped,
    ...unescaped.map((it) => byteText(utf8.encode(it))),
  ];
}

/** The base64 characters that depend on `value` alone when `offset` other bytes precede it. */
function base64Core(value: string, offset: number): string {
  const end = Math.floor(((offset + utf8.encode(value).length) * 4) / 3);
  return toBase64(' '.repeat(offset) + value).slice(Math.ceil((offset * 4) / 3), end);
}

/** Each form in which `secret` may appear, with what to write in its place. */
export function encodedForms(secret: string, standIn: string): Map<string, string> {
  if (secret.length > LONGEST_ENCODED) return new Map([[secret, standIn]]);
  const forms = new Map([secret, ...escapedForms(secret)].map((form) => [form, standIn]));
  // Inside base64 the length must stay, or all that follows would be garbled.
  const size = utf8.encode(secret).length;
  const sameSize = standIn.padEnd(size, 'x').slice(0, size);
  for (const offset of [0, 1, 2]) {
    const [core, replacement] = [base64Core(secret, offset), base64Core(sameSize, offset)];
    forms.set(core, replacement);
    forms.set(encodeURIComponent(core), encodeURIComponent(replacement));
    forms.set(urlSafe(core), urlSafe(replacement));
  }
  return forms.set(toHex(secret), toHex(sameSize));
}
