import type { Bytes } from '../capture/exchange';
import { stylesheetReferences } from '../css/references';
import type { Snapshot } from '../page/snapshot/format';
import type { Settings } from '../settings/table';
import { sha256 } from '../store/bodies';
import type { Hash } from '../store/records';
import { renderDocument } from './offline/document';
import { renderAsset } from './offline/stylesheet';
import type { Locate, Read } from './offline/targets';

/** Where a format puts a snapshot's frames and assets, and how it refers to things. */
export interface Placement {
  /** Takes a frame or an asset, and says where it is. Equal ones have an equal `hash`. */
  place(part: { bytes: Bytes; mimeType: string; hash: Hash }): Promise<string>;
  /** For the top document or for a part. `partOf` gives what `place` said of a frame or asset. */
  resolvers(isTop: boolean, partOf: Locate): [Locate, Read];
}

const encoder = new TextEncoder();

/** Renders a snapshot's assets and frames, innermost first, and returns its top document. */
export async function renderSnapshot(
  snapshot: Snapshot,
  layout: Settings['layout'],
  { place, resolvers }: Placement,
): Promise<Bytes> {
  const frames: string[] = [];
  const assets: string[] = [];
  const partOf: Locate = ({ kind, index = -1 }) => (kind === 'frame' ? frames : assets)[index];
  const add = async (bytes: Bytes, mimeType: string) =>
    place({ bytes, mimeType, hash: await sha256(bytes) });

  async function render(index: number): Promise<Bytes> {
    for (const { kind, index: frame } of snapshot.documents[index]?.references ?? []) {
      if (kind !== 'frame' || !frame || frames[frame] !== undefined) continue;
      frames[frame] = '';
      frames[frame] = await add(await render(frame), 'text/html');
    }
    const [locate, read] = resolvers(index === 0, partOf);
    return encoder.encode(await renderDocument(snapshot, index, layout, locate, read));
  }

  for (const [index, asset] of snapshot.assets.entries()) {
    assets[index] = await add(
      await renderAsset(asset, ...resolvers(false, partOf)),
      asset.mimeType,
    );
  }
  return render(0);
}

/** The URLs of what a snapshot's documents and generated stylesheets show, links aside. */
export function resourcesNamedBy({ documents, assets }: Snapshot): Set<string> {
  const sheets = assets.filter(({ encoding }) => encoding === 'text');
  const references = [
    ...documents.flatMap((document) => document.references.filter(({ kind }) => kind !== 'link')),
    ...sheets.flatMap(({ data, base = '' }) => stylesheetReferences(data, base)),
  ];
  return new Set(references.map(({ url }) => url));
}
