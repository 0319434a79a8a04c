import { CACHE_PROBE_HEADER } from '../../capture/exchange';
import { askProbe } from '../probe/questions';
import { allRoots, type Root } from '../roots';
import { stylesheetAsset } from './assets';
import type { Asset } from './format';
import { withLostValues } from './lost-values';
import { currentText, readableRules, rulesText } from './sheets';

/** A linked sheet that the page's scripts could have changed. */
export interface LinkedSheet {
  url: string;
  rules: number;
}

function sheetsByUrl(roots: Root[]): Map<string, CSSStyleSheet> {
  const sheets = new Map<string, CSSStyleSheet>();
  for (const root of roots) {
    for (const sheet of root.styleSheets) {
      if (sheet.href?.startsWith(`${location.origin}/`)) sheets.set(sheet.href, sheet);
    }
  }
  return sheets;
}

export function linkedSheets(roots: Root[]): LinkedSheet[] {
  return [...sheetsByUrl(roots)].map(([url, sheet]) => ({
    url,
    rules: readableRules(sheet)?.length ?? 0,
  }));
}

/** From the browser's cache alone, so that the server sees no request. */
function cachedSource(url: string): Promise<string | undefined> {
  return fetch(url, {
    cache: 'only-if-cached',
    mode: 'same-origin',
    headers: { [CACHE_PROBE_HEADER]: '1' },
  })
    .then((response) => (response.ok ? response.text() : undefined))
    .catch(() => undefined);
}

/** For each URL, the sheet as it stands now if that differs from its file. */
export function editedSheets(urls: string[]): Promise<(Asset | null)[]> {
  const sheets = sheetsByUrl(allRoots(document));
  return Promise.all(
    urls.map(async (url) => {
      const sheet = sheets.get(url);
      const source = sheet && (await cachedSource(url));
      if (!sheet || (source === undefined && !askProbe('editedSheets')?.includes(url))) return null;
      const text = source === undefined ? rulesText(sheet) : currentText(sheet, source);
      return text === source ? null : stylesheetAsset(withLostValues(text, document), url);
    }),
  );
}
