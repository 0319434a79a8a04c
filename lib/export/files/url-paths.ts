import mime from 'mime/lite';
import { decodeComponent } from '../../crawl/parameters';
import type { WantedPath } from './paths';

const EXTENSION = /(?<=.)\.[a-z\d]{1,10}$/i;
const VAGUE_TYPES = ['', 'application/octet-stream', 'text/plain'];
/** A browser runs the scripts of a file with such an ending, whatever it was served as. */
const RUNS_SCRIPTS = /^\.([sx]?html?|xht|svgz?|xml|xslt?|mht(ml)?)$/i;

/** A file opened from disk has no Content-Type, so its ending must say the same. */
function splitName(name: string, mimeType: string): [stem: string, extension: string] {
  const own = EXTENSION.exec(name)?.[0] ?? '';
  const usual = mime.getExtension(mimeType.replace(/\/(x-)?(java|ecma)script$/, '/javascript'));
  const scriptEnding = mimeType.endsWith('script') ? 'js' : undefined;
  const wanted = usual ?? scriptEnding;
  const isVague = VAGUE_TYPES.includes(mimeType) || !wanted;
  const fits = isVague ? !RUNS_SCRIPTS.test(own) : mime.getType(own) === mimeType;
  if (own && (fits || own === `.${wanted}`)) return [name.slice(0, -own.length), own];
  return [name, `.${wanted ?? 'bin'}`];
}

interface Naming {
  mimeType: string;
  version?: number;
  /** Stands in for the end of the URL. */
  fileName?: string;
}

/** A readable place for what `address` answered: <root>/<host>/<folders>/<name>@<query>.<type> */
export function pathOfUrl(root: string, address: string, naming: Naming): WantedPath {
  const url = new URL(address);
  const segments = url.pathname.split('/').slice(1).map(decodeComponent);
  const last = segments.pop() || 'index';
  const [stem, extension] = splitName(naming.fileName ?? last, naming.mimeType);
  const particulars = naming.fileName ? [] : [url.search, url.hash].filter((it) => it.length > 1);
  const suffix = particulars.map((it) => `@${decodeComponent(it.replace(/^.[!/]*/, ''))}`).join('');
  const version = (naming.version ?? 1) > 1 ? `.v${naming.version}` : '';
  return {
    folders: [root, url.host, ...segments.filter(Boolean)],
    stem: stem + suffix,
    extension: version + extension,
  };
}

/** The ending for a file that has no URL of its own. */
export function extensionOf(mimeType: string): string {
  return splitName('', mimeType)[1];
}

/** The name that a Content-Disposition header gives to a download. */
export function attachmentName(disposition: string | undefined): string | undefined {
  const encoded = disposition?.match(/filename\*=utf-8'[^']*'([^;]+)/i)?.[1];
  return encoded ? decodeComponent(encoded) : disposition?.match(/filename="?([^";]+)/i)?.[1];
}
