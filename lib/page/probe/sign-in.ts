import type { ProbeOptions } from './report';

const STAMP = 'dragline.signIn';

function fill(storage: Storage, items: Record<string, string>): void {
  for (const [name, value] of Object.entries(items)) storage.setItem(name, value);
}

/** Puts a sign-in that lives in web storage in place, before the page's scripts look for it. */
export function restoreSignIn({ sessionStorage: session, localStorage: seed }: ProbeOptions): void {
  const ofTab = session?.[window.origin];
  if (ofTab && sessionStorage.length === 0) fill(sessionStorage, ofTab);
  const saved = seed?.items[window.origin];
  // A second time would undo the application's own refresh of its token.
  if (seed && saved && localStorage.getItem(STAMP) !== seed.stamp)
    fill(localStorage, { ...saved, [STAMP]: seed.stamp });
}
