import type { Bytes } from '../../capture/exchange';
import { InstallerPackage } from './package';

/** A package is built in memory, and its cabinet holds at most 65,535 files. */
const PACKAGE_LIMITS = { files: 30_000, bytes: 100_000_000 };

export interface Part {
  bytes: Bytes;
  /** From 1. Left out when everything fits in one package. */
  number?: number;
}

export interface Product {
  name: string;
  /** Under Program Files\Dragline. All the parts install into it. */
  folder: string;
}

/** As many packages as the files need. A file over the limit gets one to itself. */
export async function* packagesOf(
  files: AsyncIterable<{ path: string; bytes: Bytes }>,
  product: Product,
  limits = PACKAGE_LIMITS,
): AsyncGenerator<Part> {
  const createdAt = new Date();
  let current = new InstallerPackage(product.folder, createdAt);
  let count = 0;
  const finishPart = async (): Promise<Part> => {
    const number = ++count;
    return { number, bytes: await current.finish(`${product.name}, part ${number}`) };
  };
  for await (const { path, bytes } of files) {
    const isFull = current.fileCount >= limits.files || current.size + bytes.length > limits.bytes;
    if (isFull && current.fileCount > 0) {
      yield await finishPart();
      current = new InstallerPackage(product.folder, createdAt);
    }
    await current.add(path, bytes);
  }
  yield count > 0 ? await finishPart() : { bytes: await current.finish(product.name) };
}
