import { withoutAccount } from '../crawl/connection/accounts';
import type { Reason } from '../crawl/reasons';
import { InputError } from '../protocol/input-error';
import type { Handlers } from '../protocol/messages';
import { parseSettings } from '../settings/parse';
import type { Settings } from '../settings/table';
import type { Database } from '../store/database';
import type { Ledger } from '../store/ledger';
import type { Entry, Run } from '../store/records';
import { createRun, type Versions } from './new-run';
import { changeRun, getRun, move } from './run-record';
import { openingUrl } from './start-urls';
import { hasEnded } from './status';
import type { Supervisor } from './supervisor';

type RunHandlers = Pick<Handlers, Extract<keyof Handlers, `run.${string}`>>;

/** Reasons that are the verdict of a rule, which asking for the URL lifts. */
const APPROVALS: Partial<Record<Reason, Entry['approved']>> = {
  'sign-out': 'command',
  command: 'command',
  'post-form': 'command',
  excluded: 'page',
  robots: 'page',
  trap: 'page',
  'too-deep': 'page',
};

/** A blocked write is listed without its body, and a download may be one that only its page can make. */
function canBeSent({ reason, post, url }: Entry): boolean {
  if (reason === 'download-unread') return !post && url.startsWith('http');
  return reason !== 'blocked-write';
}

function queueAgain(ledger: Ledger, entry: Entry): void {
  const approved = entry.approved ?? (entry.reason && APPROVALS[entry.reason]);
  // A POST that was under way when the run was stopped must stay known as sent.
  ledger.queueAgain(entry, { approved, tries: entry.reason === 'stopped' ? entry.tries : 0 });
}

export function runHandlers(db: Database, supervisor: Supervisor, versions: Versions): RunHandlers {
  async function changeSettings(
    runId: string,
    change: (settings: Settings) => object,
  ): Promise<Run> {
    const apply = (run: Run): void => {
      run.settings = parseSettings({ ...run.settings, ...change(run.settings) });
    };
    const engagement = supervisor.engagementOf(runId);
    if (!engagement) return changeRun(db, runId, apply);
    await engagement.change(apply);
    engagement.activity?.refresh();
    return engagement.run;
  }

  function requeue(runId: string, isChosen: (entry: Entry) => boolean): Promise<void> {
    return supervisor.changeEntries(runId, (ledger) => {
      for (const entry of ledger.all()) {
        const isOver = entry.outcome === 'failed' || entry.outcome === 'skipped';
        if (isOver && isChosen(entry)) queueAgain(ledger, entry);
      }
    });
  }

  async function wait(runId: string, change: Partial<Run>): Promise<Run> {
    const run = await changeRun(db, runId, (stored) => {
      if (stored.discarding) throw new InputError('That run is being deleted.');
      move(stored, 'waiting');
      Object.assign(stored, change);
      stored.notices = stored.notices.filter(({ kind }) => kind === 'hint');
    });
    await supervisor.advance();
    return run;
  }

  return {
    async 'run.start'(request) {
      const run = await createRun(db, request, versions);
      await supervisor.advance();
      return run;
    },
    'run.get': ({ runId }) => db.runs.get(runId),
    'run.list': () => db.runs.orderBy('createdAt').reverse().toArray(),
    'run.pause': ({ runId }) => supervisor.pause(runId),
    'run.settled': ({ runId }) => supervisor.settled(runId),
    'run.stop': ({ runId }) => supervisor.stop(runId),
    'run.cancel': ({ runId }) => supervisor.cancel(runId),
    'run.delete': ({ runId }) => supervisor.delete(runId),

    async 'run.openingUrl'({ runId }) {
      const url = await openingUrl(db, await getRun(db, runId));
      return url && withoutAccount(url);
    },

    async 'run.resume'({
      runId,
      settings,
      unattended = false,
      fleet,
      proxyPassword,
      localStorage,
    }) {
      await supervisor.settled(runId);
      // Before anything is stored for it, which nothing would remove again.
      if ((await getRun(db, runId)).status === 'cancelled') {
        throw new InputError('A cancelled run cannot be resumed.');
      }
      const run = await changeSettings(runId, () => settings ?? {});
      if (run.status === 'needs-you') supervisor.engagementOf(runId)?.activity?.proceed?.();
      if (run.status !== 'paused' && !hasEnded(run.status)) return run;
      for (const [name, value] of Object.entries({ proxyPassword, localStorage })) {
        if (value !== undefined) await db.privateValues.put({ owner: runId, name, value });
      }
      await requeue(runId, ({ reason }) => reason === 'stopped');
      return wait(runId, { unattended, fleet: fleet ?? run.fleet });
    },

    async 'run.requeue'({ runId, keys }) {
      const chosen = new Set(keys);
      await requeue(runId, (entry) => chosen.has(entry.key) && canBeSent(entry));
      const { status } = await getRun(db, runId);
      if (hasEnded(status)) await wait(runId, { manual: false, unattended: false });
    },

    'run.skipSite': ({ runId }) => supervisor.engagementOf(runId)?.activity?.skipSite(),

    async 'run.setConcurrency'({ runId, concurrency }) {
      await changeSettings(runId, () => ({ concurrency }));
    },

    async 'run.exclude'({ runId, pattern }) {
      const added = ({ exclude }: Settings): string[] => [...new Set([...exclude, pattern.trim()])];
      const { workflowId } = await changeSettings(runId, (settings) => ({
        exclude: added(settings),
      }));
      if (!workflowId) return;
      await db.workflows.update(workflowId, ({ settings }) => {
        settings.exclude = added(settings);
      });
    },

    'run.live': ({ runId, pictures }) =>
      supervisor.engagementOf(runId)?.activity?.live(pictures) ?? [],
  };
}
