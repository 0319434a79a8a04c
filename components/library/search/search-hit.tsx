import type { VNode } from 'preact';
import { captureText } from '../../../lib/library/capture-text';
import { excerptOf, highlight } from '../../../lib/library/search/excerpt';
import type { Run } from '../../../lib/store/records';
import { db } from '../../database';
import { formatUrl } from '../../format';
import { linkToPage } from '../route';
import { titleOf } from '../title-of';
import { useLoaded } from '../use-loaded';
import { runLabel } from '../use-runs';

/** A row that is only scrolled past, or typed over, does not unpack its page. */
const EXCERPT_DELAY_MS = 60;

function Marked({ text, query }: { text: string; query: string }): VNode {
  const parts = highlight(text, query);
  return <>{parts.map((part) => (part.isMatch ? <mark>{part.text}</mark> : part.text))}</>;
}

interface SearchHitProps {
  captureId: number;
  query: string;
  runs: Run[];
}

export function SearchHit({ captureId, query, runs }: SearchHitProps): VNode | null {
  const { value: capture } = useLoaded(() => db.captures.get(captureId), [captureId]);
  const excerpt = useLoaded(
    async (signal) => {
      await new Promise((resolve) => setTimeout(resolve, EXCERPT_DELAY_MS));
      signal.throwIfAborted();
      return capture && excerptOf(await captureText(db, capture), query);
    },
    [capture, query],
  );
  if (!capture) return null;
  const run = runs.find(({ id }) => id === capture.runId);
  return (
    <a class="list-row hit" href={linkToPage(capture, { capture: capture.id })}>
      <span class="lines">
        <span class="row">
          <strong class="truncate grow">
            <Marked text={titleOf(capture)} query={query} />
          </strong>
          {capture.version > 1 && <span class="tag">Version {capture.version}</span>}
          <span class="truncate muted small wide-only">{run && runLabel(run)}</span>
        </span>
        <span class="truncate address small">
          <Marked text={formatUrl(capture.url)} query={query} />
        </span>
        <span class="excerpt muted small">
          {excerpt.error ?? <Marked text={excerpt.value ?? ''} query={query} />}
        </span>
      </span>
    </a>
  );
}
