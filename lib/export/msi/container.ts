import CFB from 'cfb';
import type { Bytes } from '../../capture/exchange';

/** {000C1084-0000-0000-C000-000000000046} as stored: it marks a compound file as a package. */
const INSTALLER_CLASS = '84100c0000000000c000000000000046';
const NAME_ALPHABET = '0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz._';
const TABLE_MARK = '\u4840';

/** The installer packs two characters of a stream's name into one. */
function packName(name: string): string {
  return name.replace(/(.)(.)?/g, (_, first: string, second?: string) => {
    const high = second ? 0x3800 + (NAME_ALPHABET.indexOf(second) << 6) : 0x4800;
    return String.fromCharCode(high + NAME_ALPHABET.indexOf(first));
  });
}

export interface PackageStreams {
  tables: Record<string, Bytes>;
  cabinet: { name: string; bytes: Bytes };
  summary: Bytes;
}

export function compoundFile({ tables, cabinet, summary }: PackageStreams): Bytes {
  const container = CFB.utils.cfb_new({ CLSID: INSTALLER_CLASS });
  for (const [name, bytes] of Object.entries(tables)) {
    CFB.utils.cfb_add(container, TABLE_MARK + packName(name), bytes);
  }
  CFB.utils.cfb_add(container, packName(cabinet.name), cabinet.bytes);
  CFB.utils.cfb_add(container, '\u0005SummaryInformation', summary);
  return CFB.write(container);
}
