import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { receiveFile } from '../../cli/output/receive-file';
import { launchExtension } from '../e2e/support/extension';
import { watchMemory } from './peers/peak-memory';

// How fast, and in how much memory, the command moves a finished export out of the browser.
const { values } = parseArgs({ options: { megabytes: { type: 'string', default: '5000' } } });
const megabytes = Number(values.megabytes);

const extension = await launchExtension();
await extension.page.evaluate(async (megabytes) => {
  let folder = await navigator.storage.getDirectory();
  for (const name of ['exports', 'job'])
    folder = await folder.getDirectoryHandle(name, { create: true });
  const file = await (await folder.getFileHandle('held', { create: true })).createWritable();
  const megabyte = new Uint8Array(1e6).fill(1);
  for (let written = 0; written < megabytes; written++) await file.write(megabyte);
  await file.close();
}, megabytes);

const idle = watchMemory(process.pid);
await new Promise((resolve) => setTimeout(resolve, 1000));
const before = idle();
const peak = watchMemory(process.pid);
const startedAt = performance.now();
await receiveFile({ path: join(extension.profile, 'moved'), size: megabytes * 1e6 }, (url) =>
  extension.bridge.call('putHeldFile', 'job', 'held', url),
);
const seconds = (performance.now() - startedAt) / 1000;
const extra = Math.max(peak() - before, 0) / 2 ** 20;
console.log(
  `${megabytes} MB in ${seconds.toFixed(1)} s: ${(megabytes / seconds).toFixed(0)} MB/s, ${extra.toFixed(0)} MiB of extra memory`,
);
await extension.close();
