import { createCRC32, type IHasher } from 'hash-wasm';

let hasher: Promise<IHasher> | undefined;

/** In WebAssembly, which is several times as fast as JSZip's own. */
export async function crc32(bytes: Uint8Array): Promise<number> {
  hasher ??= createCRC32();
  return Number.parseInt((await hasher).init().update(bytes).digest(), 16);
}
