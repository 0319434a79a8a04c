import { type Finding, findingAt, shifted } from './finding';
import { secrecyOf } from './names';
import { type FieldTest, findInUrl } from './url';
import { withoutScheme } from './values';

const NUMBER = /\s*:\s*(\d+)(?=\s*[,}])/y;
const OBJECT = /\s*:\s*\{/y;
const LABEL = /^(name|key|field)$/;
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

/** JSON within a string. Its quotes are blanked to the length of their escapes, so offsets hold. */
function findInEmbedded(written: string, start: number, test: FieldTest): Finding[] {
  const inner = written.replace(/\\(.)/g, (escaped, char) => (char === '"' ? ' "' : escaped));
  const trimmed: FieldTest = (name, value) => test(name.trimEnd(), unescaped(value.trimEnd()));
  return findInJson(inner, trimmed).flatMap((it) => {
    if (it.text === '0') return shifted([it], start);
    const secret = inner.slice(it.start, it.end).trimEnd();
    return findingAt(start + it.start, secret, unescaped(unescaped(secret)));
  });
}

function findInString(name: string, written: string, start: number, test: FieldTest): Finding[] {
  const value = unescaped(written);
  if (test(name, value)) return findingAt(start, written, value);
  const token = withoutScheme(written);
  if (token !== written && test(name, unescaped(token))) {
    return findingAt(start + written.length - token.length, token, unescaped(token));
  }
  const isEmbedded = /^\[?\{\\"/.test(written);
  return isEmbedded ? findInEmbedded(written, start, test) : findInLink(written, start);
}

/** Reads the text in place, so that its layout, its big numbers and a cut-off end all survive. */
export function findInJson(json: string, test: FieldTest): Finding[] {
  const findings: Finding[] = [];
  let name = '';
  /** In `{"name": "password", "value": "…"}` and `{"password": {"value": "…"}}`, what names the value. */
  let label = '';
  let end = -1;
  for (let quote = json.indexOf('"'); quote >= 0; quote = json.indexOf('"', end + 1)) {
    end = endOfString(json, quote);
    const written = json.slice(quote + 1, end);
    COLON.lastIndex = NUMBER.lastIndex = end + 1;
    if (COLON.test(json)) {
      name = written === 'value' && label ? label : written;
      OBJECT.lastIndex = end + 1;
      label = OBJECT.test(json) ? name : '';
      const number = secrecyOf(name) === 'password' ? NUMBER.exec(json)?.[1] : undefined;
      if (number && test(name, number)) {
        const start = NUMBER.lastIndex - number.length;
        findings.push({ start, end: NUMBER.lastIndex, text: '0', secret: number });
      }
      continue;
    }
    if (LABEL.test(name)) label = written;
    findings.push(...findInString(name, written, quote + 1, test));
  }
  return findings;
}
