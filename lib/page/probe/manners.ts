import type { ProbeOptions } from './report';
import { wrap } from './wrap';

const MOST_DIALOGS = 100;

export interface Manners {
  opened: string[];
  withUser: boolean;
}

/** Keeps a crawled page from opening windows, dialogs, other programs and downloads. */
export function enforceManners({ closeDialogs }: ProbeOptions): Manners {
  const manners: Manners = { opened: [], withUser: false };
  const isLeftAlone = (): boolean => manners.withUser || !closeDialogs;
  let dialogs = 0;

  wrap(window, 'print', () => undefined);
  // A page that is meant to be a pop-up would take the crawl's tab with it.
  wrap(window, 'close', (original) => (manners.withUser && window.opener ? original() : undefined));
  for (const [name, dismissed] of [
    ['alert', undefined],
    ['confirm', false],
    ['prompt', null],
  ] as const) {
    wrap(window, name, (original, args) => {
      if (isLeftAlone()) return original(...args);
      // Ends a loop that asks until it gets an answer.
      if (++dialogs > MOST_DIALOGS) throw new Error('Too many dialogs.');
      return dismissed;
    });
  }
  wrap(window, 'open', (original, args) => {
    const [url = '', target = '_blank'] = args;
    const isFrame = (frames as unknown as Record<string, Window>)[String(target)]?.window;
    if (isLeftAlone() || isFrame || /^_(self|top|parent)$/.test(String(target))) {
      return original(...args);
    }
    if (url) manners.opened.push(URL.parse(String(url), document.baseURI)?.href ?? '');
    return null;
  });
  window.navigation?.addEventListener('navigate', (event) => {
    const { url } = event.destination;
    if (manners.withUser || (event.downloadRequest === null && /^(https?|about):/.test(url)))
      return;
    if (url.startsWith('blob:') && window !== top && event.downloadRequest === null) return;
    manners.opened.push(url);
    event.preventDefault();
  });
  return manners;
}
