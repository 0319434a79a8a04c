import { InputError } from '../protocol/input-error';
import type { Handlers } from '../protocol/messages';
import type { Supervisor } from '../run/supervisor';
import { parseSettings } from '../settings/parse';
import { Recording } from './recording';

type RecordHandlers = Pick<Handlers, Extract<keyof Handlers, `record.${string}`>>;

export function recordHandlers(supervisor: Supervisor): RecordHandlers {
  function recordingOf(runId: string): Recording {
    const activity = supervisor.engagementOf(runId)?.activity;
    if (activity instanceof Recording) return activity;
    throw new InputError('That run is not recording.');
  }

  return {
    'record.captureNow': ({ runId }) => recordingOf(runId).captureNow(),
    'record.goAutomatic': ({ runId }) => recordingOf(runId).goAutomatic(),

    async 'record.includeDomain'({ runId, domain }) {
      const recording = recordingOf(runId);
      await supervisor.engagementOf(runId)?.change((run) => {
        const includeDomain = [...new Set([...run.settings.includeDomain, domain])];
        run.settings = parseSettings({ ...run.settings, includeDomain });
      });
      recording.refresh();
    },

    'record.tabState'({ tabId }) {
      const activity = supervisor.engagement?.activity;
      return activity instanceof Recording ? activity.stateOf(tabId) : 'not-recorded';
    },
  };
}
