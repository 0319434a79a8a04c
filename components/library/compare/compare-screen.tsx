import { ArrowRight, GitCompareArrows } from 'lucide-preact';
import type { VNode } from 'preact';
import type { Run } from '../../../lib/store/records';
import { EmptyState } from '../../controls/empty-state';
import { Field } from '../../controls/field';
import { Heading } from '../heading';
import { linkTo, route, setParams } from '../route';
import { runLabel, useRuns } from '../use-runs';
import { RunChanges } from './run-changes';

/** The run before it of the same workflow or start URL; failing that, the nearest other run. */
function counterpartOf(run: Run, runs: Run[]): Run | undefined {
  const others = runs.filter((other) => other !== run);
  const earlier = others.filter((other) => other.createdAt <= run.createdAt);
  const isAlike = (other: Run) =>
    (!!run.workflowId && other.workflowId === run.workflowId) || other.urls[0] === run.urls[0];
  return earlier.find(isAlike) ?? others.findLast(isAlike) ?? earlier[0] ?? others.at(-1);
}

function chosenPair(runs: Run[], params: URLSearchParams): [older: Run, newer: Run] | undefined {
  const named = (name: string) => runs.find(({ id }) => id === params.get(name));
  const one = named('newer') ?? runs[0];
  const other = one && (named('older') ?? counterpartOf(one, runs));
  if (!one || !other) return undefined;
  return other.createdAt <= one.createdAt ? [other, one] : [one, other];
}

export function CompareScreen(): VNode {
  const runs = useRuns()?.filter((run) => run.counts.captured + run.counts.failed > 0);
  const pair = runs && chosenPair(runs, route.value.params);
  const picker = (name: 'older' | 'newer', label: string, [older, newer]: [Run, Run]) => (
    <Field label={label} class="grow">
      {(control) => (
        <select
          {...control}
          value={{ older, newer }[name].id}
          onChange={({ currentTarget }) =>
            setParams({ older: older.id, newer: newer.id, [name]: currentTarget.value })
          }
        >
          {runs?.map((run) => (
            <option key={run.id} value={run.id}>
              {runLabel(run, runs)}
            </option>
          ))}
        </select>
      )}
    </Field>
  );
  return (
    <>
      <Heading title="Compare runs" back={{ href: linkTo('runs'), label: 'Runs' }} />
      {pair && (
        <div class="row wrap run-pair">
          {picker('older', 'Older run', pair)}
          <ArrowRight class="muted wide-only" aria-hidden />
          {picker('newer', 'Newer run', pair)}
        </div>
      )}
      {pair && pair[0] !== pair[1] && <RunChanges older={pair[0]} newer={pair[1]} />}
      {runs && pair?.[0] === pair?.[1] && (
        <div class="sheet">
          <EmptyState icon={GitCompareArrows} title="A comparison takes two runs">
            {pair
              ? 'Choose two different ones.'
              : 'Capture a site again to see what was added, changed and removed.'}
          </EmptyState>
        </div>
      )}
    </>
  );
}
