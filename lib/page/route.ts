import { withoutFragment } from '../text/fragment';
import { allRoots } from './roots';

export function sessionItems(): { origin: string; items: Record<string, string> } {
  return { origin: location.origin, items: Object.fromEntries(Object.entries(sessionStorage)) };
}

/**
 * Clicks the page's own link to `url`. `loads`: the application left the click to the browser,
 * which would load a new document, so it was called off.
 */
export function followOwnLink(url: string): 'routed' | 'loads' | 'absent' {
  const link = allRoots(document)
    .flatMap((root) => [...root.querySelectorAll<HTMLAnchorElement>('a[href]')])
    .find(({ href }) => href === url || withoutFragment(href) === url);
  if (!link) return 'absent';
  let result: 'routed' | 'loads' = 'routed';
  const isHashRoute = url.includes('#') && withoutFragment(url) === withoutFragment(location.href);
  const stopLoading = (event: Event): void => {
    if (event.defaultPrevented || isHashRoute) return;
    event.preventDefault();
    result = 'loads';
  };
  window.addEventListener('click', stopLoading);
  link.click();
  window.removeEventListener('click', stopLoading);
  return result;
}

/** Returns to a route as the Back button would, without loading anything. */
export function returnToRoute(url: string): void {
  const oldURL = location.href;
  history.pushState(history.state, '', url);
  window.dispatchEvent(new PopStateEvent('popstate', { state: history.state }));
  if (url.includes('#'))
    window.dispatchEvent(new HashChangeEvent('hashchange', { oldURL, newURL: url }));
}
