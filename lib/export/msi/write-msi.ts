import { unpackBody } from '../../store/bodies';
import { FORMATS } from '../catalog';
import { runFiles } from '../files/run-files';
import { safeName } from '../files/safe-name';
import type { ExportContext } from '../format';
import { type SiteExport, sitesOf } from './sites';
import { type Product, packagesOf } from './split';

/** With C:\Program Files (x86)\Dragline\, an ID and a path of 200, this stays under 260. */
const LONGEST_HOST_IN_FOLDER = 19;
const LONGEST_HOST_IN_NAME = 60;

/** The folder is this export's own, so removing one capture cannot take another's files. */
function productOf({ host, context }: SiteExport): Product {
  const day = new Date(context.run.createdAt).toISOString().slice(0, 10);
  return {
    name: `Dragline capture of ${host}, ${day}`,
    folder: `${safeName(host, LONGEST_HOST_IN_FOLDER)}-${crypto.randomUUID().slice(0, 6)}`,
  };
}

async function* rawFiles({ context, rows }: SiteExport, progress: ExportContext['progress']) {
  for await (const { path, body } of runFiles({ ...context, layout: 'raw', progress }, rows)) {
    yield { path, bytes: await unpackBody(body) };
  }
}

/** The raw layout as Windows Installer packages: one for each site, and more for a large one. */
export async function writeMsi(context: ExportContext): Promise<void> {
  if (context.captures.length === 0) throw new Error('Nothing was captured to put in a package.');
  const sites = await sitesOf(context);
  // Sites can share a host, so the numbers run on by host.
  const counts = new Map<string, number>();
  let capturesDone = 0;
  for (const site of sites) {
    const share = site.context.captures.length;
    const progress = (done: number, total: number) => {
      context.progress(capturesDone + Math.floor((share * done) / total), context.captures.length);
    };
    const label = safeName(site.host, LONGEST_HOST_IN_NAME);
    for await (const part of packagesOf(rawFiles(site, progress), productOf(site))) {
      counts.set(label, (counts.get(label) ?? 0) + 1);
      const suffix = sites.length > 1 || part.number ? `-${label}-${counts.get(label)}` : '';
      const file = await context.createFile(context.baseName + suffix + FORMATS.msi.ending);
      await file.write(part.bytes);
      await file.close();
    }
    capturesDone += share;
  }
}
