import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { send } from '../../lib/protocol/transport';
import { problemWith } from '../../lib/settings/parse';
import type { Run } from '../../lib/store/records';
import { formatCount, plural } from '../../lib/text/amounts';
import { ErrorBanner } from '../controls/banner';
import { Button } from '../controls/button';
import { TextField } from '../controls/field';
import { VirtualList } from '../controls/virtual-list';
import { formatUrl } from '../format';
import { useAction } from '../use-action';
import { useLive } from '../use-live';
import { previewExclusion } from './exclusion-preview';

const TYPING_PAUSE_MS = 200;

function Preview({ runId, pattern }: { runId: string; pattern: string }): VNode {
  const [settled, setSettled] = useState<string>();
  useEffect(() => {
    const timer = setTimeout(() => setSettled(pattern), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [pattern]);
  const isSettled = settled === pattern;
  const preview = useLive(
    () => (isSettled ? previewExclusion(runId, pattern) : undefined),
    [runId, pattern, isSettled],
  );
  if (!preview) return <p class="muted small">Checking the queue…</p>;
  return (
    <div class="stack tight small">
      <strong>
        Drops {formatCount(preview.dropped)} of {plural(preview.queued, 'queued URL')}
      </strong>
      {preview.dropped > 0 && (
        <VirtualList label="Would be dropped" items={preview.urls} rowHeight={24} maxHeight="168px">
          {(url) => (
            <s class="truncate muted" title={url}>
              {formatUrl(url)}
            </s>
          )}
        </VirtualList>
      )}
    </div>
  );
}

export function LiveExclusion({ run }: { run: Run }): VNode {
  const [typed, setTyped] = useState('');
  const action = useAction();
  const pattern = typed.trim();
  const problem = pattern && problemWith('exclude', [pattern]);
  const isReady = !!pattern && !problem;

  async function exclude(): Promise<void> {
    await send('run.exclude', { runId: run.id, pattern });
    setTyped('');
  }

  return (
    <form
      class="card stack"
      aria-label="Exclusions"
      onSubmit={(event) => {
        event.preventDefault();
        if (isReady) void action.run(exclude);
      }}
    >
      <h2>Exclusions</h2>
      {run.settings.exclude.length > 0 && (
        <ul class="row wrap" aria-label="In force">
          {run.settings.exclude.map((inForce) => (
            <li key={inForce} class="tag mono long">
              {inForce}
            </li>
          ))}
        </ul>
      )}
      <TextField
        label="Exclude URLs that match"
        placeholder="Text, or /regular expression/"
        help={`Applies at once${run.workflowId ? ', and is saved to the workflow' : ''}. Captured pages stay.`}
        problem={problem ? `This ${problem}.` : undefined}
        value={typed}
        onInput={setTyped}
      />
      {isReady && <Preview runId={run.id} pattern={pattern} />}
      <div class="row">
        <Button type="submit" busy={!isReady || action.busy}>
          Add exclusion
        </Button>
      </div>
      <ErrorBanner error={action.error} />
    </form>
  );
}
