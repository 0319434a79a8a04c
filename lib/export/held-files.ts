import type { HeldFileName } from '../browser/downloads';
import type { FileSink } from './format';

const BYTES_IN_A_WRITE = 10 * 1024 * 1024;

export interface ShelfFile extends FileSink {
  /** Drops what was written. An open file cannot be removed. */
  abort(): Promise<void>;
}

/** Where jobs keep their files until they are delivered. */
export interface Shelf {
  /** The file stays empty until it is closed. */
  create(jobId: string, name: string): Promise<ShelfFile>;
  files(jobId: string): Promise<File[]>;
  remove(jobId: string): Promise<void>;
  jobIds(): Promise<string[]>;
}

async function exportsFolder(): Promise<FileSystemDirectoryHandle> {
  return (await navigator.storage.getDirectory()).getDirectoryHandle('exports', { create: true });
}

/** A job's files, by name. Any page of the extension can read them. */
export async function heldFiles(jobId: string): Promise<File[]> {
  const folder = await (await exportsFolder()).getDirectoryHandle(jobId);
  const files: File[] = [];
  for await (const handle of folder.values()) {
    if (handle.kind === 'file') files.push(await handle.getFile());
  }
  return files.sort((a, b) => a.name.localeCompare(b.name, 'en', { numeric: true }));
}

/** A blob: URL that lasts as long as the calling document. */
export async function heldFileUrl({ jobId, name }: HeldFileName): Promise<string> {
  const folder = await (await exportsFolder()).getDirectoryHandle(jobId);
  const file = await (await folder.getFileHandle(name)).getFile();
  // With any more definite type, the browser may change the file's ending to suit it.
  return URL.createObjectURL(file.slice(0, file.size, 'application/octet-stream'));
}

/** The origin private file system, with one folder for each job. */
export const privateShelf: Shelf = {
  async create(jobId, name) {
    const folder = await (await exportsFolder()).getDirectoryHandle(jobId, { create: true });
    const stream = await (await folder.getFileHandle(name, { create: true })).createWritable();
    // Through one buffer, because Chromium would keep the caller's from being freed.
    const piece = new Uint8Array(BYTES_IN_A_WRITE);
    return {
      async write(bytes) {
        for (let at = 0; at < bytes.length; at += piece.length) {
          const next = bytes.subarray(at, at + piece.length);
          piece.set(next);
          await stream.write(piece.subarray(0, next.length));
        }
      },
      close: () => stream.close(),
      abort: () => stream.abort(),
    };
  },

  files: heldFiles,

  async remove(jobId) {
    try {
      await (await exportsFolder()).removeEntry(jobId, { recursive: true });
    } catch (error) {
      if ((error as Error).name !== 'NotFoundError') throw error;
    }
  },

  async jobIds() {
    const ids: string[] = [];
    for await (const id of (await exportsFolder()).keys()) ids.push(id);
    return ids;
  },
};
