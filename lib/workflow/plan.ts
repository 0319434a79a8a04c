import * as v from 'valibot';
import { parseStartUrl } from '../crawl/identity';
import { RUN_FORMATS } from '../export/catalog';
import { parseUploadTarget } from '../export/upload/target';
import { InputError } from '../protocol/input-error';
import { parseSettings } from '../settings/parse';
import { SETTING_NAMES, SETTINGS, type SettingName } from '../settings/table';
import type { RunPlan } from '../store/records';
import { oneLine } from '../text/one-line';

/** Settings that may be wrong, as while they are typed. One that is left out has its default. */
export type DraftSettings = Partial<Record<SettingName, unknown>>;

/** A plan that has not been checked yet. */
export interface DraftPlan extends Omit<RunPlan, 'settings'> {
  settings: DraftSettings;
}

export const EMPTY_PLAN: DraftPlan = {
  name: '',
  urls: [],
  manual: false,
  settings: {},
  formats: [],
  folder: '',
};

const TEXT = v.pipe(v.string('must be text'), v.trim());

/** An object of these fields alone: a misspelt one would otherwise be ignored without a word. */
const PLAN = v.strictObject(
  {
    name: v.nullish(TEXT, ''),
    urls: v.array(v.string('must be a list of URLs'), 'must be a list of URLs'),
    manual: v.nullish(v.boolean('must be true or false'), false),
    settings: v.nullish(
      v.custom<DraftSettings>((value) => value?.constructor === Object, 'must be an object'),
      {},
    ),
    formats: v.nullish(
      v.array(v.picklist(RUN_FORMATS, `can hold only ${RUN_FORMATS.join(', ')}`), 'must be a list'),
      [],
    ),
    folder: v.nullish(TEXT, ''),
    upload: v.nullish(v.unknown()),
  },
  ({ expected }) => (expected === 'never' ? 'is not a field of a workflow' : 'is missing'),
);

/** Why the browser would refuse to save into `folder`, or nothing when it would not. */
export function problemWithFolder(folder: string): string | undefined {
  const path = folder.trim().replace(/[\\/]$/, '');
  const isRefused = (name: string) => /^$|^[. ]|[. ]$|[<>:"|?*\p{Cc}]/u.test(name);
  if (path === '' || !path.split(/[\\/]/).some(isRefused)) return undefined;
  return 'must be a path under Downloads, such as Audits/2027';
}

/** Checks a plan from a form or a file, and fills in what it leaves out. */
export function parsePlan(given: unknown): RunPlan {
  const result = v.safeParse(PLAN, given);
  if (!result.success) {
    const [{ path, message }] = result.issues;
    throw new InputError(`${JSON.stringify(path?.[0]?.key)} ${message}.`);
  }
  const { name, urls, manual, settings, formats, folder, upload } = result.output;
  const startUrls = [...new Set(urls.filter((url) => url.trim()).map((url) => parseStartUrl(url)))];
  if (!startUrls[0]) throw new InputError('Add at least one URL.');
  const folderProblem = problemWithFolder(folder);
  if (folderProblem) {
    throw new InputError(`The output folder ${folderProblem}, not ${JSON.stringify(folder)}.`);
  }
  return {
    name: oneLine(name).trim() || new URL(startUrls[0]).host,
    urls: startUrls,
    manual,
    settings: parseSettings(settings),
    formats: [...new Set(formats)],
    folder: folder.replaceAll('\\', '/').replace(/\/$/, ''),
    ...(upload ? { upload: parseUploadTarget(upload) } : {}),
  };
}

/** The settings that differ from their defaults. */
export function changedSettings(settings: DraftSettings): SettingName[] {
  return SETTING_NAMES.filter(
    (name) => name in settings && String(settings[name]) !== String(SETTINGS[name].default),
  );
}

/** A workflow or a run without what identifies it. */
export function planOf({
  name,
  urls,
  manual,
  settings,
  formats,
  folder,
  upload,
}: RunPlan): RunPlan {
  return { name, urls, manual, settings, formats, folder, upload };
}
