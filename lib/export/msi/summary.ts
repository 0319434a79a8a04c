import { type Bytes, joinBytes } from '../../capture/exchange';
import { type Field, struct } from './struct';

const FORMAT_ID: Field[] = [
  [4, 0xf29f85e0],
  [4, 0x10684ff9],
  [4, 0x000891ab],
  [4, 0xd9b3272b],
];
const SECTION_AT = 48;
const MILLISECONDS_FROM_1601_TO_1970 = 11_644_473_600_000n;

const short = (value: number) => struct([4, 2], [4, value]);
const long = (value: number) => struct([4, 3], [4, value]);

function text(value: string): Bytes {
  const bytes = new TextEncoder().encode(`${value.replace(/[^ -~]/g, '?')}\0`);
  return joinBytes([struct([4, 30], [4, bytes.length]), bytes, new Uint8Array(-bytes.length & 3)]);
}

function time(at: Date): Bytes {
  const ticks = (BigInt(at.getTime()) + MILLISECONDS_FROM_1601_TO_1970) * 10_000n;
  return struct([4, 64], [4, Number(ticks & 0xffffffffn)], [4, Number(ticks >> 32n)]);
}

/** The SummaryInformation stream: an OLE property set whose fields the installer reinterprets. */
export function summaryInformation(subject: string, packageCode: string, createdAt: Date): Bytes {
  const properties = Object.values<[id: number, value: Bytes]>({
    codePage: [1, short(1252)],
    title: [2, text('Installation Database')],
    subject: [3, text(subject)],
    author: [4, text('Dragline')],
    keywords: [5, text('Installer')],
    platformAndLanguage: [7, text('Intel;1033')],
    packageCode: [9, text(packageCode)],
    created: [12, time(createdAt)],
    leastInstallerVersion: [14, long(200)],
    compressedWithLongNames: [15, long(2)],
    application: [18, text('Dragline')],
    readOnlyRecommended: [19, long(2)],
  });
  let size = 8 + properties.length * 8;
  const index = properties.map(([id, value]) => {
    const entry = struct([4, id], [4, size]);
    size += value.length;
    return entry;
  });
  return joinBytes([
    // Byte order, format version, the system (Win32 6.0), no class, and one section.
    struct([2, 0xfffe], [2, 0], [4, 0x00020006]),
    new Uint8Array(16),
    struct([4, 1], ...FORMAT_ID, [4, SECTION_AT]),
    struct([4, size], [4, properties.length]),
    ...index,
    ...properties.map(([, value]) => value),
  ]);
}
