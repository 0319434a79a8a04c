import type { Bytes } from '../exchange';

/** Replaces the characters from `start` up to `end`. */
export interface Edit {
  start: number;
  end: number;
  text: string;
}

export const PART_BYTES = 2 ** 21;
/** Longer than any secret, in any encoding. */
const OVERLAP_BYTES = 2 ** 18;

const singleByte = new TextDecoder('latin1');
const utf8 = new TextEncoder();

/** One character for each byte, so that offsets in the text are offsets in any encoding's bytes. */
export function byteText(bytes: Uint8Array): string {
  return singleByte.decode(bytes);
}

const BYTE_CHARACTERS = byteText(Uint8Array.from({ length: 256 }, (_, byte) => byte));

/** What a piece of `byteText` says in UTF-8. It comes back as it is when it is no such thing. */
export function fromByteText(text: string): string {
  if (!/[^ -~]/.test(text)) return text;
  const decoded = new TextDecoder().decode(
    Uint8Array.from(text, (char) => BYTE_CHARACTERS.indexOf(char)),
  );
  return decoded.includes('\ufffd') ? text : decoded;
}

/** In order and apart. Of two that start together the longer wins, and then the first. */
function disjoint(edits: Edit[]): Edit[] {
  let reached = 0;
  return edits
    .toSorted((a, b) => a.start - b.start || b.end - a.end)
    .flatMap((edit) => {
      if (edit.end <= reached) return [];
      const start = Math.max(edit.start, reached);
      reached = edit.end;
      return [{ ...edit, start }];
    });
}

export function editText(text: string, edits: Edit[]): string {
  if (edits.length === 0) return text;
  let edited = '';
  let at = 0;
  for (const edit of disjoint(edits)) {
    edited += text.slice(at, edit.start) + edit.text;
    at = edit.end;
  }
  return edited + text.slice(at);
}

/** Every byte outside the edits stays as it is. With no edits, the same array comes back. */
export function editBytes(bytes: Bytes, edits: Edit[]): Bytes {
  if (edits.length === 0) return bytes;
  const parts: Uint8Array[] = [];
  let at = 0;
  for (const edit of disjoint(edits)) {
    parts.push(bytes.subarray(at, edit.start), utf8.encode(edit.text));
    at = edit.end;
  }
  parts.push(bytes.subarray(at));

  const edited = new Uint8Array(parts.reduce((size, part) => size + part.length, 0));
  at = 0;
  for (const part of parts) {
    edited.set(part, at);
    at += part.length;
  }
  return edited;
}

/** Searches a part at a time, because as text a large body would take twice its size again. */
export function findInBytes(bytes: Bytes, find: (text: string) => Edit[]): Edit[] {
  const edits: Edit[] = [];
  for (let at = 0; at < bytes.length; at += PART_BYTES) {
    const text = byteText(bytes.subarray(at, at + PART_BYTES + OVERLAP_BYTES));
    for (const edit of find(text))
      edits.push({ ...edit, start: edit.start + at, end: edit.end + at });
  }
  return edits;
}
