import type { Risk } from '../../lib/workflow/risks';
import { confirm } from '../controls/confirm';

/** Asks about each in turn, and stops at the first refusal. */
export async function agreeTo(risks: Risk[]): Promise<boolean> {
  for (const risk of risks) if (!(await confirm(risk))) return false;
  return true;
}
