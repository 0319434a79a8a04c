import type { Asset } from './format';

/** A page's assets, each held once however often it is used. */
export class Assets {
  readonly list: Asset[] = [];
  private readonly indexes = new Map<string, number>();

  add(asset: Asset): number {
    const known = this.indexes.get(asset.data);
    if (known !== undefined && this.list[known]?.base === asset.base) return known;
    this.indexes.set(asset.data, this.list.length);
    return this.list.push(asset) - 1;
  }
}

export function assetOfDataUrl(url: string): Asset | undefined {
  const [head, mimeType] = url.match(/^data:([^;,]*)[^,]*;base64,/) ?? [];
  return head
    ? { mimeType: mimeType ?? '', encoding: 'base64', data: url.slice(head.length) }
    : undefined;
}

export function stylesheetAsset(css: string, url: string): Asset {
  const asset: Asset = { mimeType: 'text/css', encoding: 'text', data: css };
  const needsBase = /url\(|@import|image-set\(/i.test(css) && URL.canParse('.', url);
  return needsBase ? { ...asset, base: new URL('.', url).href } : asset;
}
