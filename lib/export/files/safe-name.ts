const FORBIDDEN = /[<>:"/\\|?*\p{C}\p{Zl}\p{Zp}]/gu;
const WINDOWS_DEVICE = /^(con|conin\$|conout\$|prn|aux|nul|com[\d¹²³]|lpt[\d¹²³])(?= *(\.|$))/i;
/** Windows gives every long name a second one like PROGRA~1, which another file must not take. */
const SHORT_NAME_MARK = /~(?=\d)/g;
/** File systems allow 255 bytes. The rest is left for a number and an extension. */
const MOST_BYTES = 200;

const encoder = new TextEncoder();

function shorten(text: string, length: number): string {
  const { read } = encoder.encodeInto(text, new Uint8Array(MOST_BYTES));
  return text.slice(0, Math.min(read, length)).replace(/\p{Surrogate}$/u, '');
}

/** Makes any text one visible file or folder name that is legal on Windows, macOS and Linux. */
export function safeName(text: string, length: number): string {
  const legal = text.normalize('NFC').replace(FORBIDDEN, '_').replace(SHORT_NAME_MARK, '_');
  const name = (legal.length > Math.min(length, MOST_BYTES / 3) ? shorten(legal, length) : legal)
    .replace(/^[.\s]|[.\s]$/g, '_')
    .replace(WINDOWS_DEVICE, (device) => `${device.slice(0, -1)}_`);
  return name || '_';
}
