import { percentDecoded } from './encodings';
import { type Finding, findingAt, findingsWithin, shifted } from './finding';
import { findInJson } from './json';
import { findInJsonp } from './jsonp';
import { findInMarkup } from './markup';
import { type FieldTest, findInParameters } from './url';
import { isJwt } from './values';

const OPAQUE = /^(image\/(?!svg)|video\/|audio\/|font\/)|font-|zip|compressed|wasm|officedocument/;
/** After a guard against inclusion as a script, or a message's number as Socket.IO writes it. */
const JSON_START = /^[\W\d]{0,10}[{[][\s\d,]{0,40}["{[]/;
const PARAMETER_WITH_JSON = /=((?:%7B|%5B|[{[])[^&]+)/gi;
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

/** A linked file with no fields to judge. */
export function isPlainDocument({ kind, mimeType }: { kind: string; mimeType: string }): boolean {
  return kind === 'document' && !/html|json|script/.test(mimeType);
}

/** `pattern` captures a name, and then the value with which its match ends. */
function findNamed(text: string, pattern: RegExp, test: FieldTest): Finding[] {
  return [...text.matchAll(pattern)].flatMap(({ 0: whole, 1: name = '', 2: value = '', index }) =>
    shifted(
      test(name, value)
        ? findingAt(0, value)
        : JSON_START.test(value)
          ? findInJson(value, test)
          : [],
      index + whole.length - value.length,
    ),
  );
}

/** A form that carries a whole JSON document in one field. */
function findInFormJson(form: string, test: FieldTest): Finding[] {
  return [...form.matchAll(PARAMETER_WITH_JSON)].flatMap(({ 1: written = '', index }) => {
    const json = percentDecoded(written.replaceAll('+', ' '));
    return findingsWithin(index + 1, written, json, findInJson(json, test), encodeURIComponent);
  });
}

/** Goes by the look of the body, since scripts post JSON and forms under any content type. */
export function findInRequestBody(body: string, test: FieldTest): Finding[] {
  if (body.startsWith('--')) return findNamed(body, PART, test);
  if (JSON_START.test(body)) {
    return [...findInJson(body, test), ...findNamed(body, INLINE_ARGUMENT, test)];
  }
  if (/^\s*</.test(body)) return findNamed(body, XML_FIELD, test);
  return [...findInParameters(body, test), ...findInFormJson(body, test)];
}

/** Scripts, stylesheets and plain documents are content: only known values are taken from them. */
export function findInResponseBody(
  body: string,
  { url, mimeType, kind }: { url: string; mimeType: string; kind: string },
  passwordNames: Set<string>,
  test: FieldTest,
): Finding[] {
  const isReply = kind === 'data';
  const isJson = JSON_START.test(body) || mimeType === 'text/event-stream';
  if ((isReply || mimeType.includes('json')) && isJson) {
    return API_DEFINITION.test(body) ? [] : findInJson(body, test);
  }
  const inCall =
    (isReply || kind === 'script' || /script|json/.test(mimeType)) && findInJsonp(body, url, test);
  if (inCall) return API_DEFINITION.test(body) ? [] : inCall;
  if (isReply && isJwt(body.trim())) return findingAt(body.indexOf('eyJ'), body.trim());
  if (mimeType.includes('html')) return findInMarkup(body, passwordNames);
  if (isReply && mimeType.includes('xml')) return findNamed(body, XML_FIELD, test);
  return isReply && FORM.test(body) ? findInParameters(body, test) : [];
}
