/** What each frame of this document's origin has on its window under `key`. */
export function offeredByFrames<Offer>(key: symbol): Offer[] {
  return Array.from({ length: window.length }).flatMap((_, index) => {
    try {
      return (window[index] as unknown as Record<symbol, Offer>)[key] ?? [];
    } catch {
      return [];
    }
  });
}
