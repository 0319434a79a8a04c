import { headerValue } from '../capture/exchange';
import { readBody } from '../store/bodies';
import type { Capture } from '../store/records';
import { activeFiles } from './files/active-files';
import { Paths, type WantedPath } from './files/paths';
import { attachmentName, pathOfUrl } from './files/url-paths';
import type { ExportContext } from './format';
import { singleFileHtml } from './html';

function nameOfPage({ url, title, version }: Capture): WantedPath {
  const path = pathOfUrl('', url, { mimeType: 'text/html', version });
  return { ...path, stem: title || path.stem };
}

/** As in the offline layout, so that opening it runs nothing. */
async function nameOfDocument(context: ExportContext, capture: Capture): Promise<WantedPath> {
  const { runId, url, body, mimeType, version } = capture;
  const active = await activeFiles({ ...context, layout: 'offline' });
  const responses = await context.db.responses.where({ runId, url }).toArray();
  const headers = responses.find((it) => it.body === body)?.headers ?? [];
  return pathOfUrl('', url, {
    version,
    mimeType: active.has(body) ? 'text/plain' : mimeType,
    fileName: attachmentName(headerValue(headers, 'content-disposition')),
  });
}

/** One capture as a self-contained file. A linked document is one already. */
export async function writeHtml(context: ExportContext): Promise<void> {
  const { db, captures } = context;
  const [capture] = captures;
  if (!capture || captures.length > 1) {
    throw new Error('A single HTML file holds one page. Choose one, or ZIP.');
  }
  context.progress(0, 1);
  const isPage = capture.kind === 'page';
  const name = isPage ? nameOfPage(capture) : await nameOfDocument(context, capture);
  const bytes = isPage
    ? new TextEncoder().encode(await singleFileHtml(db, capture))
    : await readBody(db, capture.body);
  const file = await context.createFile(new Paths().claim({ ...name, folders: [] }));
  await file.write(bytes);
  await file.close();
}
