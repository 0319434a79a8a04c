import { parseStartUrl } from '../lib/crawl/identity';
import { parseUrlList } from '../lib/import/url-list';
import { InputError } from '../lib/protocol/input-error';
import { parseSettings } from '../lib/settings/parse';
import type { RunPlan } from '../lib/store/records';
import { parseWorkflowFile } from '../lib/workflow/file';
import { readInput } from './read-input';
import { type GivenSettings, givenSettings } from './setting-flags';

export interface PlanOptions extends GivenSettings {
  csv?: string;
  workflow?: string;
}

export type Plan = Pick<RunPlan, 'urls' | 'settings'> & Partial<RunPlan>;

const MOST_PROBLEMS_SHOWN = 10;

function readList(path: string, warn: (text: string) => void): string[] {
  const { urls, problems } = readInput(path, parseUrlList);
  const shown = problems.slice(0, MOST_PROBLEMS_SHOWN);
  const notes = shown.map(({ line, reason }) => `no usable URL on line ${line}. ${reason}`);
  if (!urls.length)
    throw new InputError(`"${path}" holds no URL. ${shown[0]?.reason ?? ''}`.trim());
  if (problems.length > shown.length) notes.push(`and on ${problems.length - shown.length} more.`);
  for (const note of notes) warn(`${path}: ${note}`);
  return urls;
}

/** The URLs of the arguments, the list and the workflow together; flags win over the workflow. */
export function readPlan(urls: string[], options: PlanOptions, warn: (text: string) => void): Plan {
  const workflow =
    options.workflow === undefined
      ? undefined
      : readInput(options.workflow, (bytes) => parseWorkflowFile(new TextDecoder().decode(bytes)));
  const settings = parseSettings({ ...workflow?.settings, ...givenSettings(options) });
  const all = new Set([
    ...urls.map((url) => parseStartUrl(url)),
    ...(options.csv === undefined ? [] : readList(options.csv, warn)),
    ...(workflow?.urls ?? []),
  ]);
  if (!all.size) throw new InputError('Give a URL, --csv FILE or --workflow FILE.');
  return { ...workflow, urls: [...all], settings };
}
