import type { Bytes } from '../../capture/exchange';

export type Field = [width: 1 | 2 | 3 | 4, value: number];

/** Integers one after another, little-endian. */
export function packFields(fields: Field[]): Bytes {
  const bytes = new Uint8Array(fields.reduce((sum, [width]) => sum + width, 0));
  let at = 0;
  for (const [width, value] of fields) {
    for (let shift = 0; shift < width * 8; shift += 8) bytes[at++] = value >>> shift;
  }
  return bytes;
}

export function struct(...fields: Field[]): Bytes {
  return packFields(fields);
}
