import { redactUrl } from '../capture/redact/url';
import { forgetKeys } from '../export/upload/keys';
import { InputError } from '../protocol/input-error';
import type { StartRequest } from '../protocol/messages';
import { hasEnded } from '../run/status';
import type { Database } from '../store/database';
import type { Schedule, Workflow } from '../store/records';
import { type DraftPlan, EMPTY_PLAN, parsePlan, planOf } from './plan';

export interface SaveWorkflowRequest {
  /** A new workflow when left out. */
  id?: string;
  plan: DraftPlan;
  schedule?: Schedule;
  /** The stored one stays when this is left out. */
  proxyPassword?: string;
}

/** The part of a workflow that only the private store holds. */
interface WorkflowSecrets {
  urls: string[];
  proxyPassword?: string;
}

const SECRETS = 'workflow';
/** What is typed into the side panel can hold a token too, so it is kept privately. */
const DRAFT = { owner: 'panel', name: 'draft' };

async function secretsOf(db: Database, id: string): Promise<WorkflowSecrets | undefined> {
  return (await db.privateValues.get([id, SECRETS]))?.value as WorkflowSecrets | undefined;
}

/** With its URLs as they were given, tokens included. */
export async function readWorkflow(
  db: Database,
  id: string,
): Promise<Workflow & { proxyPassword?: string }> {
  const workflow = await db.workflows.get(id);
  if (!workflow) throw new InputError('This workflow has been deleted.');
  return { ...workflow, ...(await secretsOf(db, id)) };
}

export async function startRequestOf(db: Database, id: string): Promise<StartRequest> {
  const workflow = await readWorkflow(db, id);
  return { ...planOf(workflow), workflowId: id, proxyPassword: workflow.proxyPassword };
}

export async function saveWorkflow(db: Database, request: SaveWorkflowRequest): Promise<Workflow> {
  const { id = crypto.randomUUID(), schedule } = request;
  const plan = parsePlan(request.plan);
  if (schedule && plan.manual) throw new InputError('A manual capture cannot be scheduled.');
  if (schedule && !Number.isFinite(schedule.nextAt)) {
    throw new InputError('Choose the date and time of the next run.');
  }
  return db.transaction('rw', db.workflows, db.privateValues, db.runs, async () => {
    const before = await db.workflows.get(id);
    // A password is for one account at one proxy, and is not offered to another.
    const isSameAccount =
      before?.settings.proxy === plan.settings.proxy &&
      before.settings.proxyUser === plan.settings.proxyUser;
    const kept = isSameAccount ? (await secretsOf(db, id))?.proxyPassword : undefined;
    const secrets = { urls: plan.urls, proxyPassword: request.proxyPassword ?? kept };
    const workflow: Workflow = {
      ...plan,
      urls: plan.urls.map((url) => redactUrl(url)),
      id,
      createdAt: before?.createdAt ?? Date.now(),
      schedule: schedule && { every: schedule.every, nextAt: schedule.nextAt },
    };
    await db.workflows.put(workflow);
    await db.privateValues.put({ owner: id, name: SECRETS, value: secrets });
    await forgetUnusedKeys(db, before?.upload?.id);
    return workflow;
  });
}

/** Its runs stay in the library. */
export function deleteWorkflow(db: Database, id: string): Promise<void> {
  return db.transaction('rw', db.workflows, db.privateValues, db.runs, async () => {
    const workflow = await db.workflows.get(id);
    await db.workflows.delete(id);
    await db.privateValues.delete([id, SECRETS]);
    await forgetUnusedKeys(db, workflow?.upload?.id);
  });
}

/** The side panel's list and settings, which the popup and the shortcuts start from too. */
export async function readDraft(db: Database): Promise<DraftPlan> {
  return (
    ((await db.privateValues.get([DRAFT.owner, DRAFT.name]))?.value as DraftPlan) ?? EMPTY_PLAN
  );
}

export function writeDraft(db: Database, draft: DraftPlan): Promise<void> {
  return db.transaction('rw', db.workflows, db.privateValues, db.runs, async () => {
    const { upload } = await readDraft(db);
    await db.privateValues.put({ ...DRAFT, value: draft });
    if (upload?.id !== draft.upload?.id) await forgetUnusedKeys(db, upload?.id);
  });
}

async function forgetUnusedKeys(db: Database, targetId: string | undefined): Promise<void> {
  if (!targetId) return;
  const unfinished = await db.runs.filter((run) => !hasEnded(run.status)).toArray();
  const users = [...(await db.workflows.toArray()), await readDraft(db), ...unfinished];
  if (!users.some(({ upload }) => upload?.id === targetId)) await forgetKeys(db, targetId);
}
