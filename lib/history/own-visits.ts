/** A page load or an address change in any tab. */
export interface Navigation {
  at: number;
  byCrawl: boolean;
}

/** The browser writes a visit when the navigation commits; this allows for a very busy machine. */
export const LONGEST_LAG_MS = 2000;

/**
 * Which visits to one URL the crawl made. History does not say which tab a visit came from, so each
 * navigation is paired with the closest visit that is still free. The user's navigations choose
 * first, so that a doubtful visit stays.
 */
export function ownVisits(visitTimes: number[], navigations: Navigation[]): number[] {
  const pairs = navigations
    .flatMap((navigation) =>
      visitTimes.map((time) => ({ navigation, time, lag: Math.abs(navigation.at - time) })),
    )
    .filter(({ lag }) => lag <= LONGEST_LAG_MS)
    .sort((a, b) => +a.navigation.byCrawl - +b.navigation.byCrawl || a.lag - b.lag);

  const paired = new Set<Navigation | number>();
  const own: number[] = [];
  for (const { navigation, time } of pairs) {
    if (paired.has(navigation) || paired.has(time)) continue;
    paired.add(navigation).add(time);
    if (navigation.byCrawl) own.push(time);
  }
  return own;
}
