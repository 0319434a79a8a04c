import type { PageLink } from '../browser/tab';
import type { LinkedSheet } from '../page/snapshot/edited-sheets';
import type { FrameReading } from '../page/snapshot/read-frame';

/**
 * Comparing a sheet with its file is too slow for every page of a site. So one that was found
 * unchanged is compared again only when its number of rules differs.
 */
const unchanged = new Set<string>();
const MOST_REMEMBERED = 5000;

const keyOf = ({ url, rules }: LinkedSheet): string => `${rules} ${url}`;

/** Puts the linked sheets that scripts have changed into the reading, in place of their files. */
export async function keepSheetEdits(
  page: PageLink,
  frameId: number,
  { sheets, document, assets }: FrameReading,
): Promise<void> {
  const doubtful = sheets.filter((sheet) => !unchanged.has(keyOf(sheet)));
  if (doubtful.length === 0) return;
  // The reading is worth keeping even if the user has left the page since.
  const edits = await page
    .call('editedSheets', [doubtful.map(({ url }) => url)], frameId)
    .catch(() => undefined);
  if (!edits) return;
  if (unchanged.size > MOST_REMEMBERED) unchanged.clear();
  doubtful.forEach((sheet, position) => {
    const edit = edits[position];
    if (!edit) {
      unchanged.add(keyOf(sheet));
      return;
    }
    const index = assets.push(edit) - 1;
    for (const reference of document.references) {
      if (reference.kind === 'stylesheet' && reference.url === sheet.url) {
        Object.assign(reference, { kind: 'asset', index });
      }
    }
  });
}
