import type { RunPlan } from '../store/records';
import { type DraftPlan, parsePlan } from '../workflow/plan';

export function canCapture(url: string | undefined): url is string {
  return !!url && /^https?:/.test(url);
}

/** The side panel's settings, applied to the page that a tab shows. Its upload is for its own list. */
export function planForTab(draft: DraftPlan, url: string, manual: boolean): RunPlan {
  return parsePlan({ ...draft, name: '', urls: [url], manual, upload: undefined });
}
