import { ByteList } from '../byte-list';
import { FORMATS } from '../catalog';
import type { ExportContext } from '../format';
import { free } from '../free';
import { warcInfo } from './record';
import { runRecords } from './run-records';

const BYTES_IN_A_WRITE = 4 * 1024 * 1024;

export async function writeWarc(context: ExportContext): Promise<void> {
  const name = context.baseName + FORMATS.warc.ending;
  const file = await context.createFile(name);
  const pending = new ByteList();
  pending.add(await warcInfo(context.run, name));
  for await (const members of runRecords(context)) {
    for (const { bytes } of members) pending.add(bytes);
    if (pending.size < BYTES_IN_A_WRITE) continue;
    const bytes = pending.take();
    await file.write(bytes);
    free(bytes);
  }
  await file.write(pending.take());
  await file.close();
}
