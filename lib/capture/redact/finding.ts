import { type Edit, editText } from './edits';
import { isStandIn, standInFor } from './stand-in';

/** A secret that its place gave away: an edit that removes it there, and its decoded value. */
export interface Finding extends Edit {
  secret: string;
}

/** `written` is the secret as it stands at `start`. Nothing is found in what is redacted already. */
export function findingAt(start: number, written: string, secret: string = written): Finding[] {
  if (isStandIn(secret)) return [];
  return [{ start, end: start + written.length, text: standInFor(secret), secret }];
}

export function shifted(findings: Finding[], by: number): Finding[] {
  return findings.map((it) => ({ ...it, start: it.start + by, end: it.end + by }));
}

/** For `findings` in `inner`, which stands encoded as `written` at `start`: all of it is written anew. */
export function findingsWithin(
  start: number,
  written: string,
  inner: string,
  findings: Finding[],
  encode: (text: string) => string,
): Finding[] {
  if (findings.length === 0) return [];
  const text = encode(editText(inner, findings).toWellFormed());
  return findings.map(({ secret }) => ({ start, end: start + written.length, text, secret }));
}
