import type { HeldFileName } from '../browser/downloads';
import type { Link } from '../fleet/coordinator/dispatch';
import type { Order, Receipt, Report } from '../fleet/order';
import type { OrderRequest } from '../fleet/worker/shifts';
import type { StorageSeed } from '../page/probe/report';
import type { Settings } from '../settings/table';
import type { ExportJob, Run, RunPlan, UploadKeys, UploadTarget, Workflow } from '../store/records';
import type { SaveWorkflowRequest } from '../workflow/store';

/** What a run signs in with besides the browser's cookies. It goes to the private store. */
export interface Credentials {
  proxyPassword?: string;
  localStorage?: StorageSeed;
}

export interface StartRequest extends Partial<Omit<RunPlan, 'settings'>>, Credentials {
  urls: string[];
  /** Checked against the settings table; what is left out takes its default. */
  settings?: Partial<Record<keyof Settings, unknown>>;
  workflowId?: string;
  /** Manual capture: record this open tab instead of opening the first URL. */
  tabId?: number;
  /** Nobody is at the browser: prompts are logged and passed over. */
  unattended?: boolean;
  fleet?: Run['fleet'];
}

export type ExportRequest = Pick<
  ExportJob,
  'runId' | 'format' | 'layout' | 'captureIds' | 'delivery' | 'folder' | 'upload'
>;

/** What a crawl tab is doing at this moment. */
export interface LiveTab {
  tabId?: number;
  url: string;
  /** A data: URL, when pictures were asked for. */
  picture?: string;
}

type OfRun<More = unknown> = { runId: string } & More;

/** What the extension's own pages, and through them the command, can ask of the background. */
export interface Commands {
  'app.build': () => { stamp: string };

  'run.start': (request: StartRequest) => Run;
  'run.get': (request: OfRun) => Run | undefined;
  /** Newest first. */
  'run.list': () => Run[];
  'run.pause': (request: OfRun) => void;
  /** Answers once a paused run has finished the pages that it had begun. */
  'run.settled': (request: OfRun) => void;
  /** Where to sign in before the run is resumed. */
  'run.openingUrl': (request: OfRun) => string | undefined;
  /** Goes on with a paused run, one that needs the user, or one that ended at its page limit. */
  'run.resume': (
    request: OfRun<Pick<StartRequest, 'settings' | 'unattended' | 'fleet'> & Credentials>,
  ) => Run;
  'run.stop': (request: OfRun) => void;
  'run.cancel': (request: OfRun) => void;
  'run.delete': (request: OfRun) => void;
  'run.skipSite': (request: OfRun) => void;
  'run.setConcurrency': (request: OfRun<{ concurrency: number }>) => void;
  /** Adds an exclusion to the run and to its workflow. */
  'run.exclude': (request: OfRun<{ pattern: string }>) => void;
  /** Queues failed or skipped entries again. For a guarded one this is the user's approval. */
  'run.requeue': (request: OfRun<{ keys: string[] }>) => void;
  'run.live': (request: OfRun<{ pictures: boolean }>) => LiveTab[];

  /** For a coordinator's command: waits a moment for orders that are to be queued. */
  'crew.take': (request: OfRun<Link>) => Order[];
  'crew.report': (request: OfRun<Report>) => void;
  /** For a worker's command: answers once the order's delivery is in the store. */
  'shift.fulfil': (request: OrderRequest) => Receipt | undefined;
  /** Answers as the request of an order that is being fulfilled leaves. */
  'shift.sent': (request: { id: string }) => boolean;
  'shift.end': () => void;

  'record.captureNow': (request: OfRun) => void;
  'record.goAutomatic': (request: OfRun) => void;
  'record.includeDomain': (request: OfRun<{ domain: string }>) => void;
  'record.tabState': (request: { tabId: number }) => RecordedTabState;

  /** Deletes every version of these entries from a run that has ended. */
  'pages.delete': (request: OfRun<{ keys: string[] }>) => void;
  'pages.setNote': (request: { captureId: number; note: string }) => void;

  'workflow.save': (request: SaveWorkflowRequest) => Workflow;
  'workflow.delete': (request: { id: string }) => void;
  'workflow.run': (request: { id: string }) => Run;

  'export.start': (request: ExportRequest) => ExportJob;
  'export.get': (request: { jobId: string }) => ExportJob | undefined;
  'export.cancel': (request: { jobId: string }) => void;
  /** Repeats a failed upload, to `upload` if the target has been corrected since. */
  'export.upload': (request: { jobId: string; upload?: UploadTarget }) => void;
  /** Forgets a job and removes the files that it holds. */
  'export.discard': (request: { jobId: string }) => void;
  /** Asked by the background, and answered by Chromium's offscreen document. */
  'offscreen.fileUrl': (request: HeldFileName) => string;

  /** The keys hold for this id, endpoint and bucket only. */
  'upload.setKeys': (request: { target: UploadTarget } & UploadKeys) => void;
  'upload.hasKeys': (request: { target: UploadTarget }) => boolean;
  /** Fails, with the cause, unless the saved keys may write to the target. */
  'upload.check': (request: { target: UploadTarget }) => void;
}

export type RecordedTabState = 'not-recorded' | 'out-of-scope' | 'saving' | 'saved' | 'at-limit';

export type CommandName = keyof Commands;
export type RequestOf<Name extends CommandName> = Parameters<Commands[Name]>;
export type ReplyOf<Name extends CommandName> = ReturnType<Commands[Name]>;

export type Handlers = {
  [Name in CommandName]: (...request: RequestOf<Name>) => ReplyOf<Name> | Promise<ReplyOf<Name>>;
};
