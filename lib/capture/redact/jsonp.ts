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
const STARTS_AS_JSON = /^(?:\[\s*)?\{\s*"/;

export function isJsonp(body: Uint8Array): boolean {
  return CALL.test(byteText(body.subarray(0, START_LENGTH)));
}

/** A reply that comes as a script. Any other script is content, and gives nothing. */
export function findInJsonp(body: string, url: string, test: FieldTest): Finding[] | undefined {
  const [call, callback] = CALL.exec(body.slice(0, START_LENGTH)) ?? [];
  if (!call) return undefined;
  const data = body.slice(call.length);
  const isAskedFor = url.includes(`=${callback}`);
  if (!isAskedFor && !STARTS_AS_JSON.test(data)) return undefined;
  // Written by hand, it may have bare names or single quotes.
  const loose = isAskedFor ? findInAssignments(data, () => true) : [];
  // Search indexes and translations come this way too, with words such as "token" as their keys.
  const strict: FieldTest = (name, value) =>
    test(name, value) && (isAskedFor || isMachineMade(value));
  return shifted([...findInJson(data, strict), ...loose], call.length);
}
