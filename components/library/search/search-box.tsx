import { Search } from 'lucide-preact';
import type { VNode } from 'preact';
import { linkTo, route, setParams } from '../route';

export function SearchBox(): VNode {
  const { path, params } = route.value;
  const isSearching = path[0] === 'search';

  function searchFor(q: string): void {
    // The first letter adds a step, so that Back leaves the search.
    if (!isSearching)
      history.pushState(
        null,
        '',
        linkTo('search', { run: path[0] === 'runs' ? path[1] : undefined }),
      );
    setParams({ q });
  }

  return (
    <search class="with-icon">
      <Search aria-hidden />
      <input
        type="search"
        aria-label="Search the text of pages"
        placeholder="Search the text of pages"
        value={(isSearching && params.get('q')) || ''}
        onInput={({ currentTarget }) => searchFor(currentTarget.value)}
      />
    </search>
  );
}
