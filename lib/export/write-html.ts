import { readBody } from '../store/bodies';
import { Paths } from './files/paths';
import { pathOfUrl } from './files/url-paths';
import type { ExportContext } from './format';
import { singleFileHtml } from './html';

/** Each page is a download of its own. */
const MOST_PAGES = 50;

/** One self-contained file for each capture. A linked document is one already. */
export async function writeHtml(context: ExportContext): Promise<void> {
  const { db, captures } = context;
  if (captures.length === 0) throw new Error('The run has no captured page.');
  if (captures.length > MOST_PAGES) {
    throw new Error(`Single HTML files are for up to ${MOST_PAGES} pages. Choose fewer, or ZIP.`);
  }
  const names = new Paths();
  for (const [done, capture] of captures.entries()) {
    context.progress(done, captures.length);
    const { kind, url, title, version } = capture;
    const mimeType = kind === 'page' ? 'text/html' : capture.mimeType;
    const { stem, extension } = pathOfUrl('', url, { mimeType, version });
    const bytes =
      kind === 'page'
        ? new TextEncoder().encode(await singleFileHtml(db, capture))
        : await readBody(db, capture.body);
    const name = names.claim({ folders: [], stem: (kind === 'page' && title) || stem, extension });
    const file = await context.createFile(name);
    await file.write(bytes);
    await file.close();
  }
}
