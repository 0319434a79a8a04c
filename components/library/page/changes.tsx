import { Equal, History } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { captureText } from '../../../lib/library/capture-text';
import { type TextPart, textChanges } from '../../../lib/library/text-changes';
import type { Capture } from '../../../lib/store/records';
import { formatCount } from '../../../lib/text/amounts';
import { ErrorBanner } from '../../controls/banner';
import { EmptyState } from '../../controls/empty-state';
import { db } from '../../database';
import { formatTime } from '../../format';
import { route, setParams } from '../route';
import { useLoaded } from '../use-loaded';
import { StoredImage } from './stored-image';

/** Letters of unchanged text that stay in view on each side of a change. */
const CONTEXT = 160;

function UnchangedText({
  text,
  isFirst,
  isLast,
}: {
  text: string;
  isFirst: boolean;
  isLast: boolean;
}): VNode {
  const [isUnfolded, setUnfolded] = useState(false);
  if (isUnfolded || text.length < 4 * CONTEXT) return <span>{text}</span>;
  const wordStart = (at: number) => at + text.slice(at, at + CONTEXT / 4).search(/\s/) + 1;
  const from = isFirst ? 0 : wordStart(CONTEXT);
  const to = isLast ? text.length : wordStart(text.length - CONTEXT);
  return (
    <span>
      {text.slice(0, from)}
      <button type="button" class="unfold small" onClick={() => setUnfolded(true)}>
        Show {formatCount(to - from)} unchanged characters
      </button>
      {text.slice(to)}
    </span>
  );
}

function MarkedText({ parts, isSameBody }: { parts: TextPart[]; isSameBody: boolean }): VNode {
  if (parts.every(({ kind }) => kind === 'same')) {
    return (
      <div class="sheet">
        <EmptyState icon={Equal} title={isSameBody ? 'The two are identical' : 'No words differ'}>
          {!isSameBody && 'What differs is markup, layout or pictures.'}
        </EmptyState>
      </div>
    );
  }
  return (
    <div class="sheet text" dir="auto">
      {parts.map(({ kind, text }, at) => {
        if (kind === 'added') return <ins>{text}</ins>;
        if (kind === 'removed') return <del>{text}</del>;
        return <UnchangedText text={text} isFirst={!at} isLast={at === parts.length - 1} />;
      })}
    </div>
  );
}

function Difference({ before, after }: { before: Capture; after: Capture }): VNode {
  const { value: parts, error } = useLoaded(
    async () => textChanges(await captureText(db, before), await captureText(db, after)),
    [before.body, after.body],
  );
  return (
    <>
      <ErrorBanner error={error} />
      {parts && <MarkedText parts={parts} isSameBody={before.body === after.body} />}
      {before.screenshot && after.screenshot && (
        <div class="side-by-side">
          {Object.entries({ Before: before.screenshot, After: after.screenshot }).map(
            ([when, hash]) => (
              <figure key={when} class="sheet bitmap">
                <figcaption class="muted small">{when}</figcaption>
                <StoredImage hash={hash} alt={`Screenshot ${when.toLowerCase()} the change`} />
              </figure>
            ),
          )}
        </div>
      )}
    </>
  );
}

export function Changes({ capture, timeline }: { capture: Capture; timeline: Capture[] }): VNode {
  const others = timeline.filter((other) => other !== capture);
  const wanted = Number(route.value.params.get('against'));
  const against =
    others.find(({ id }) => id === wanted) ?? others[timeline.indexOf(capture)] ?? others.at(-1);
  if (!against) {
    return (
      <div class="sheet">
        <EmptyState icon={History} title="This is the only version">
          When this URL is captured again, in this run or another, the differences are shown here.
        </EmptyState>
      </div>
    );
  }
  const isEarlier = timeline.indexOf(against) > timeline.indexOf(capture);
  return (
    <>
      <div class="row wrap">
        <label class="row wrap grow against">
          Compared with
          <select
            value={against.id}
            onChange={({ currentTarget }) => setParams({ against: currentTarget.value })}
          >
            {others.map(({ id, runId, version, capturedAt }) => (
              <option key={id} value={id}>
                {runId === capture.runId ? `Version ${version}` : 'Another run'} ·{' '}
                {formatTime(capturedAt)}
              </option>
            ))}
          </select>
        </label>
        <span class="row small wide-only">
          <del>Earlier</del>
          <ins>Later</ins>
        </span>
      </div>
      <Difference before={isEarlier ? against : capture} after={isEarlier ? capture : against} />
    </>
  );
}
