import { redactUrl } from '../capture/redact/url';
import { InputError } from '../protocol/input-error';
import type { RunPlan, Schedule } from '../store/records';
import { changedSettings, parsePlan, planOf } from './plan';
import { PERIOD_LABELS } from './schedule';

const FILE_VERSION = 1;

export interface WorkflowFile {
  plan: RunPlan;
  /** The extension schedules it; the command runs a workflow once. */
  every?: Schedule['every'];
}

/** The parser's own message can quote a stretch of the file, which may be any file. */
function whereJsonFails(text: string, { message }: Error): string {
  const [, position] = /position (\d+)/.exec(message) ?? [];
  const [, token] = /^Unexpected token '(.)'/.exec(message) ?? [];
  if (position) {
    const before = text.slice(0, text.length - text.trimStart().length + Number(position));
    return `line ${before.split('\n').length}`;
  }
  return token ? `unexpected ${JSON.stringify(token)}` : 'it is empty or ends early';
}

function parseJsonObject(text: string): Record<string, unknown> {
  if (/[\0\ufffd]/.test(text))
    throw new InputError('A workflow file must be JSON, saved as UTF-8.');
  let value: unknown;
  try {
    // Trimming also takes off a byte order mark.
    value = JSON.parse(text.trim());
  } catch (error) {
    const where = whereJsonFails(text, error as Error);
    throw new InputError(`This workflow file is not valid JSON (${where}).`);
  }
  if (value?.constructor !== Object) {
    throw new InputError('This is not a workflow file: it must be a JSON object with "urls".');
  }
  return value as Record<string, unknown>;
}

export function readWorkflowFile(text: string): WorkflowFile {
  const { dragline = FILE_VERSION, every, ...plan } = parseJsonObject(text);
  if (Number(dragline) !== FILE_VERSION) {
    throw new InputError(
      `This workflow file has format ${JSON.stringify(dragline)}; this Dragline reads format ${FILE_VERSION}.`,
    );
  }
  if (every != null && !Object.keys(PERIOD_LABELS).includes(every as string)) {
    throw new InputError(`"every" must be one of ${Object.keys(PERIOD_LABELS).join(', ')}.`);
  }
  return { plan: parsePlan(plan), every: (every ?? undefined) as WorkflowFile['every'] };
}

export function parseWorkflowFile(text: string): RunPlan {
  return readWorkflowFile(text).plan;
}

/** Made to be shared: secrets in its URLs are removed, and passwords and keys were never in a plan. */
export function workflowFileText({ plan, every }: WorkflowFile): string {
  const settings = changedSettings(plan.settings).map((name) => [name, plan.settings[name]]);
  const content = {
    dragline: FILE_VERSION,
    ...planOf(plan),
    urls: plan.urls.map((url) => redactUrl(url)),
    settings: Object.fromEntries(settings),
    every,
  };
  return `${JSON.stringify(content, undefined, 2)}\n`;
}
