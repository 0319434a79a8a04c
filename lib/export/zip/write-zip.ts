import { FORMATS } from '../catalog';
import { runFiles } from '../files/run-files';
import type { ExportContext } from '../format';
import { ZipWriter } from './zip-writer';

export async function writeZip(context: ExportContext): Promise<void> {
  const zip = new ZipWriter(await context.createFile(context.baseName + FORMATS.zip.ending));
  for await (const file of runFiles(context)) await zip.add(file.path, file.body, file.modifiedAt);
  await zip.close();
}
