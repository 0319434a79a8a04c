import { byteText } from './edits';
import { type Finding, shifted } from './finding';
import { findInJson } from './json';
import { findInAssignments } from './markup';
import type { FieldTest } from './url';
import { isMachineMade } from './values';

const START_LENGTH = 400;
/** A call of one name with data, after the comment and the check that servers put before it. */
const CALL =
  /^(?:ï»¿)?\s*(?:\/\*\*\/\s*)?(?:try\s*\{\s*)?(?:(?:typeof\s[^&(]+|[\w$.]+\s*)&&\s*)?([\w$.]+)\s*\(\s*(?=[{["'])/;
const COMMENT = /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/y;
const STARTS_AS_JSON = /^(?:\[\s*)?\{\s*"/;

export function isJsonp(body: Uint8Array): boolean {
  return CALL.test(byteText(body.subarray(0, START_LENGTH)));
}

/** The last character of the comment that begins at `at`, if one does. */
function endOfComment(script: string, at: number): number {
  COMMENT.lastIndex = at;
  return COMMENT.test(script) ? COMMENT.lastIndex - 1 : at;
}

/** Where the call closes whose arguments begin at `start`, or the end of a script that is cut off. */
function endOfCall(script: string, start: number): number {
  let depth = 1;
  let quote = '';
  for (let at = start; at < script.length; at++) {
    const char = script.charAt(at);
    if (char === '\\') at++;
    else if (quote) quote = char === quote ? '' : quote;
    else if (char === '"' || char === "'") quote = char;
    else if (char === '/') at = endOfComment(script, at);
    else if (char === '(') depth++;
    else if (char === ')' && --depth === 0) return at;
  }
  return script.length;
}

function callAt(script: string, at: number): { callback: string; start: number } | undefined {
  const [call, callback] = CALL.exec(script.slice(at, at + START_LENGTH)) ?? [];
  return call && callback ? { callback, start: at + call.length } : undefined;
}

/** A reply that comes as a script. Any other script is content, as is the code after its calls. */
export function findInJsonp(body: string, url: string, test: FieldTest): Finding[] | undefined {
  const first = callAt(body, 0);
  if (!first) return undefined;
  const isAskedFor = url.includes(`=${first.callback}`);
  if (!isAskedFor && !STARTS_AS_JSON.test(body.slice(first.start))) return undefined;
  // Search indexes and translations come this way too, with words such as "token" as their keys.
  const strict: FieldTest = (name, value) =>
    test(name, value) && (isAskedFor || isMachineMade(value));
  const found: Finding[][] = [];
  let call: typeof first | undefined = first;
  while (call?.callback === first.callback) {
    const end = endOfCall(body, call.start);
    const data = body.slice(call.start, end);
    // Written by hand, it may have bare names or single quotes.
    const loose = isAskedFor ? findInAssignments(data, () => true) : [];
    found.push(shifted([...findInJson(data, strict), ...loose], call.start));
    call = callAt(body, end + (body[end + 1] === ';' ? 2 : 1));
  }
  return found.flat();
}
