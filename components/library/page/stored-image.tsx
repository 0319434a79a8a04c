import type { VNode } from 'preact';
import { readBody } from '../../../lib/store/bodies';
import type { Hash } from '../../../lib/store/records';
import { db } from '../../database';
import { useBlobUrl } from '../use-loaded';

/** For bitmaps only. The type is fixed, so the address can never open as a page in this origin. */
export function StoredImage({ hash, alt }: { hash: Hash; alt: string }): VNode | null {
  const { value: url, error } = useBlobUrl(
    async () => new Blob([await readBody(db, hash)], { type: 'image/png' }),
    [hash],
  );
  if (error) return <span class="problem">The picture could not be read.</span>;
  return url ? <img src={url} alt={alt} decoding="async" /> : null;
}
