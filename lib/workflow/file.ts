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

function parseJsonObject(text: string): Record<string, unknown> {
  let value: unknown;
  try {
    // Trimming also takes off a byte order mark.
    value = JSON.parse(text.trim());
  } catch (error) {
    // The parser's message can quote the file, which may be any file; its position cannot.
    const position = /position (\d+)/.exec((error as Error).message)?.[1];
    const before = text.slice(0, text.length - text.trimStart().length + Number(position));
    const where = position ? ` (line ${before.split('\n').length})` : '';
    throw new InputError(`This is not a workflow file: it is not valid JSON in UTF-8${where}.`);
  }
  if (value?.constructor !== Object) {
    throw new InputError('This is not a workflow file: it must be a JSON object with "urls".');
  }
  return value as Record<string, unknown>;
}

export function readWorkflowFile(text: string): WorkflowFile {
  const { dragline = FILE_VERSION, every, ...plan } = parseJsonObject(text);
  if (dragline !== FILE_VERSION) {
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
