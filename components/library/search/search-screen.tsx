import { Search, SearchX } from 'lucide-preact';
import type { VNode } from 'preact';
import { useRef } from 'preact/hooks';
import { search } from '../../../lib/library/search/search';
import { formatCount, plural } from '../../../lib/text/amounts';
import { Banner, ErrorBanner } from '../../controls/banner';
import { Button } from '../../controls/button';
import { EmptyState } from '../../controls/empty-state';
import { VirtualList } from '../../controls/virtual-list';
import { db } from '../../database';
import { Heading } from '../heading';
import { route, setParams } from '../route';
import { useLoaded } from '../use-loaded';
import { runLabel, useRuns } from '../use-runs';
import { indexState } from './indexing';
import { SearchHit } from './search-hit';

export function SearchScreen(): VNode {
  const runs = useRuns() ?? [];
  const query = route.value.params.get('q')?.trim() ?? '';
  const runId = route.value.params.get('run') ?? undefined;
  const { isWorking, progress, error: indexError } = indexState.value;
  const { value, error } = useLoaded(
    async () => ({ query, hits: await search(db, query, runId) }),
    [query, runId, isWorking, progress],
  );
  // The last answer stays until the next is there, so the list does not flicker under typing.
  const shown = useRef(value);
  shown.current = value ?? shown.current;
  const answer = query ? shown.current : undefined;

  const scope = (
    <select
      aria-label="Where to search"
      value={runId ?? ''}
      onChange={({ currentTarget }) => setParams({ run: currentTarget.value })}
    >
      <option value="">All runs</option>
      {runs.map((run) => (
        <option key={run.id} value={run.id}>
          {runLabel(run, runs)}
        </option>
      ))}
    </select>
  );
  return (
    <>
      <Heading title="Search" actions={scope}>
        <span role="status">
          {answer ? `${plural(answer.hits.length, 'page')} with “${answer.query}”` : '\u00a0'}
        </span>
      </Heading>
      <ErrorBanner error={error ?? (indexError && `Pages could not be indexed: ${indexError}`)} />
      {progress && (
        <Banner tone="accent">
          Reading new pages for the search: {formatCount(progress.done)} of{' '}
          {formatCount(progress.total)}. More results may follow.
        </Banner>
      )}
      {!query && (
        <div class="sheet">
          <EmptyState icon={Search} title="Type in the search box">
            Words are looked for in the text, title and address of every captured version.
          </EmptyState>
        </div>
      )}
      {answer?.hits.length === 0 && !isWorking && (
        <div class="sheet">
          <EmptyState
            icon={SearchX}
            title="No page has all of these words"
            actions={
              runId && <Button onClick={() => setParams({ run: '' })}>Search all runs</Button>
            }
          >
            Try fewer words, or only the start of one.
          </EmptyState>
        </div>
      )}
      {!!answer?.hits.length && (
        <div class="sheet" key={answer.query}>
          <VirtualList
            label="Results"
            items={answer.hits}
            rowHeight={104}
            maxHeight="var(--list-height)"
          >
            {(captureId) => <SearchHit captureId={captureId} query={answer.query} runs={runs} />}
          </VirtualList>
        </div>
      )}
    </>
  );
}
