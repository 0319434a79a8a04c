import { useState } from 'preact/hooks';
import { parseUploadTarget } from '../../lib/export/upload/target';
import { parseTypedUrls } from '../../lib/import/url-list';
import { InputError } from '../../lib/protocol/input-error';
import { send } from '../../lib/protocol/transport';
import { problemWith } from '../../lib/settings/parse';
import { SETTINGS } from '../../lib/settings/table';
import type { RunPlan, UploadTarget } from '../../lib/store/records';
import { changedSettings, type DraftPlan, parsePlan } from '../../lib/workflow/plan';

/** Typed into the form, and never part of a plan. */
interface Secrets {
  proxyPassword: string;
  accessKeyId: string;
  secretAccessKey: string;
}

export interface PlanForm {
  plan: DraftPlan;
  change(changes: Partial<DraftPlan>): void;
  /** Counts what the user has changed, so that a view can drop an error that may be mended. */
  edits: number;
  /** What is in the URL box and not yet in the list. */
  typedUrl: string;
  setTypedUrl(text: string): void;
  /** Moves what was typed into the list, and returns the list. */
  takeTypedUrl(): string[];
  secrets: Secrets;
  changeSecrets(changes: Partial<Secrets>): void;
  /** Stores the upload keys that were typed, and returns the checked target. */
  storeKeys(): Promise<UploadTarget>;
  /** Checks everything. Throws an `InputError` that names the field at fault. */
  finish(): Promise<{ plan: RunPlan; proxyPassword?: string }>;
}

/** The state of the form that the side panel and the workflow editor share. */
export function usePlanForm(initial: DraftPlan): PlanForm {
  const [plan, setPlan] = useState(initial);
  const [typedUrl, setTypedUrl] = useState('');
  const [secrets, setSecrets] = useState({
    proxyPassword: '',
    accessKeyId: '',
    secretAccessKey: '',
  });
  const [edits, setEdits] = useState(0);
  const counted =
    <Value>(apply: (value: Value) => void) =>
    (value: Value) => {
      apply(value);
      setEdits((count) => count + 1);
    };

  function takeTypedUrl(): string[] {
    if (!typedUrl.trim()) return plan.urls;
    const urls = [...new Set([...plan.urls, ...parseTypedUrls(typedUrl)])];
    setPlan({ ...plan, urls });
    setTypedUrl('');
    return urls;
  }

  async function storeKeys(): Promise<UploadTarget> {
    const target = parseUploadTarget(plan.upload);
    const { accessKeyId, secretAccessKey } = secrets;
    if (accessKeyId || secretAccessKey) {
      await send('upload.setKeys', { target, accessKeyId, secretAccessKey });
    } else if (!(await send('upload.hasKeys', { target }))) {
      throw new InputError('Enter the access key ID and the secret access key for the upload.');
    }
    return target;
  }

  async function finish(): Promise<{ plan: RunPlan; proxyPassword?: string }> {
    // By its label: the table's own message names the command's flag.
    for (const name of changedSettings(plan.settings)) {
      const problem = problemWith(name, plan.settings[name]);
      if (problem) throw new InputError(`The setting “${SETTINGS[name].label}” ${problem}.`);
    }
    const checked = parsePlan({ ...plan, urls: takeTypedUrl() });
    if (checked.upload) {
      if (checked.formats.length === 0) throw new InputError('Choose a format to upload.');
      await storeKeys();
    }
    return { plan: checked, proxyPassword: secrets.proxyPassword || undefined };
  }

  return {
    plan,
    change: counted((changes) => setPlan((old) => ({ ...old, ...changes }))),
    edits,
    typedUrl,
    setTypedUrl: counted(setTypedUrl),
    takeTypedUrl,
    secrets,
    changeSecrets: counted((changes) => setSecrets((old) => ({ ...old, ...changes }))),
    storeKeys,
    finish,
  };
}
