import { type Finding, findingAt, shifted } from './finding';
import { secrecyOf } from './names';
import { type FieldTest, findInUrl } from './url';

const NUMBER = /\s*:\s*(\d+)(?=\s*[,}])/y;
const COLON = /\s*:/y;

function endOfString(json: string, opening: number): number {
  let end = json.indexOf('"', opening + 1);
  while (end > 0) {
    let slashes = 0;
    while (json[end - 1 - slashes] === '\\') slashes++;
    if (slashes % 2 === 0) return end;
    end = json.indexOf('"', end + 1);
  }
  return json.length;
}

function unescaped(written: string): string {
  try {
    return written.includes('\\') ? JSON.parse(`"${written}"`) : written;
  } catch {
    return written;
  }
}

function findInLink(written: string, start: number): Finding[] {
  if (!/^(https?:|wss?:|\\?\/)\S*$/.test(written)) return [];
  // Padded to the escape's length, so that offsets hold.
  return shifted(findInUrl(written.replaceAll('\\u0026', '&&&&&&')), start);
}

/** Reads the text in place, so that its layout, its big numbers and a cut-off end all survive. */
export function findInJson(json: string, test: FieldTest): Finding[] {
  const findings: Finding[] = [];
  let name = '';
  /** In `{"name": "password", "value": "…"}` the first value names the second. */
  let label = '';
  let end = -1;
  for (let quote = json.indexOf('"'); quote >= 0; quote = json.indexOf('"', end + 1)) {
    end = endOfString(json, quote);
    const written = json.slice(quote + 1, end);
    COLON.lastIndex = NUMBER.lastIndex = end + 1;
    if (COLON.test(json)) {
      name = written === 'value' && label ? label : written;
      label = '';
      const number = secrecyOf(name) === 'password' ? NUMBER.exec(json)?.[1] : undefined;
      if (number && test(name, number)) {
        const start = NUMBER.lastIndex - number.length;
        findings.push({ start, end: NUMBER.lastIndex, text: '0', secret: number });
      }
      continue;
    }
    if (name === 'name') label = written;
    const value = unescaped(written);
    findings.push(
      ...(test(name, value)
        ? findingAt(quote + 1, written, value)
        : findInLink(written, quote + 1)),
    );
  }
  return findings;
}
