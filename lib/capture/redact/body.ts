import { type Finding, findingAt } from './finding';
import { findInJson } from './json';
import { findInMarkup } from './markup';
import { type FieldTest, findInParameters } from './url';
import { isServedSecret } from './values';

const OPAQUE = /^(image\/(?!svg)|video\/|audio\/|font\/)|font-|zip|compressed|wasm|officedocument/;
const JSON_START = /^\W{0,10}[{[]\s*["{[]/;
const FORM = /^[^\s=&<{"]+=\S*\s*$/;
const PART = /; name="([^"\r\n]*)"\r\n(?:[^\r\n]+\r\n){0,4}\r\n([\s\S]*?)(?=\r\n--|$)/g;
const XML_FIELD = /<(?:[\w.-]+:)?([\w.-]+)(?:\s[^<>]*)?>([^<]+)(?=<\/)/g;
/** An argument written into a GraphQL query, which itself stands in a JSON string. */
const INLINE_ARGUMENT = /\b(\w{1,60}): ?\\"([^"\\]+)(?=\\")/g;
/** Its examples show tokens and passwords as content. */
const API_DEFINITION = /"(openapi|swagger)"\s*:\s*"\d/;

/** Compressed formats, in which no search would find a value. */
export function isOpaque(mimeType: string): boolean {
  return OPAQUE.test(mimeType);
}

/** `pattern` captures a name, and then the value with which its match ends. */
function findNamed(text: string, pattern: RegExp, test: FieldTest): Finding[] {
  return [...text.matchAll(pattern)].flatMap(({ 0: whole, 1: name = '', 2: value = '', index }) =>
    test(name, value) ? findingAt(index + whole.length - value.length, value) : [],
  );
}

/** Goes by the look of the body, since scripts post JSON and forms under any content type. */
export function findInRequestBody(body: string, test: FieldTest): Finding[] {
  if (body.startsWith('--')) return findNamed(body, PART, test);
  if (JSON_START.test(body)) {
    return [...findInJson(body, test), ...findNamed(body, INLINE_ARGUMENT, test)];
  }
  if (/^\s*</.test(body)) return findNamed(body, XML_FIELD, test);
  return findInParameters(body, test);
}

/** Scripts, stylesheets and plain documents are content: only known values are taken from them. */
export function findInResponseBody(
  body: string,
  { mimeType, kind }: { mimeType: string; kind: string },
  passwordNames: Set<string>,
): Finding[] {
  const isReply = kind === 'data';
  if ((isReply || mimeType.includes('json')) && JSON_START.test(body)) {
    return API_DEFINITION.test(body) ? [] : findInJson(body, isServedSecret);
  }
  if (mimeType.includes('html')) return findInMarkup(body, passwordNames);
  if (isReply && mimeType.includes('xml')) return findNamed(body, XML_FIELD, isServedSecret);
  return isReply && FORM.test(body) ? findInParameters(body, isServedSecret) : [];
}
