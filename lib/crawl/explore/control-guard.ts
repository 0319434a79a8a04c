import type { Control } from '../../page/controls/control';
import { meaningOf } from '../guard/label';
import { namesCommand, namesSignOut } from '../guard/path';
import { wordsOf } from '../guard/words';

/** Calls that only change the page's look, although they sound like commands. */
const HARMLESS_CALL =
  /classList\.remove|\.?remove(?:Class|Attribute|Child)|\.remove\b|clear(?:Timeout|Interval)/g;

/** Signing out and deleting can happen in ways that no block sees, so they are never clicked. */
export function isCommandControl({ label, marks, code }: Control): boolean {
  const meanings = label.split('\n').map(meaningOf);
  if (meanings.includes('sign-out') || meanings.includes('destroy')) return true;
  const names = code.replace(HARMLESS_CALL, ' ').match(/[\w$]+/g) ?? [];
  return (
    marks.includes('confirm') ||
    names.map(wordsOf).some((words) => namesSignOut(words) || namesCommand(words))
  );
}
