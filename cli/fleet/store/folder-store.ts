import { randomUUID } from 'node:crypto';
import { mkdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Store } from './store';

export function folderStore(folder: string): Store {
  return {
    get: (name) =>
      readFile(join(folder, name)).then(
        (content) => new Uint8Array(content),
        (error) => (error.code === 'ENOENT' ? undefined : Promise.reject(error)),
      ),
    async put(name, bytes) {
      const path = join(folder, name);
      const partial = `${path}.${randomUUID()}.part`;
      await mkdir(dirname(path), { recursive: true });
      await writeFile(partial, bytes);
      await rename(partial, path);
    },
    delete: (name) => rm(join(folder, name), { force: true }),
    deleteFolder: (name) => rm(join(folder, name), { recursive: true, force: true, maxRetries: 3 }),
  };
}
