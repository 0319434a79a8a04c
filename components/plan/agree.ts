import { askForSiteAccess, hasSiteAccess } from '../../lib/browser/site-access';
import type { Risk } from '../../lib/workflow/risks';
import { confirm } from '../controls/confirm';

const SITE_ACCESS: Risk = {
  title: 'Give Dragline access to websites?',
  text: 'Its access was withdrawn in the browser’s settings. Without it, no page can be captured.',
  action: 'Give access',
};

/** Asks about each in turn, and stops at the first refusal. */
export async function agreeTo(risks: Risk[]): Promise<boolean> {
  const isAllowed =
    (await hasSiteAccess()) || ((await confirm(SITE_ACCESS)) && (await askForSiteAccess()));
  if (!isAllowed) return false;
  for (const risk of risks) if (!(await confirm(risk))) return false;
  return true;
}
