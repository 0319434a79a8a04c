import { Compass } from 'lucide-preact';
import type { VNode } from 'preact';
import { EmptyState } from '../controls/empty-state';
import { Logo } from '../controls/logo';
import { Workflows } from '../workflows/workflows';
import { CompareScreen } from './compare/compare-screen';
import { Heading } from './heading';
import { type Route, route } from './route';
import { RunScreen } from './run/run-screen';
import { RunsScreen } from './runs-screen';
import { useIndexing } from './search/indexing';
import { SearchBox } from './search/search-box';
import { SearchScreen } from './search/search-screen';
import { StorageScreen } from './storage-screen';
import './library.css';

const SECTIONS = { runs: 'Runs', workflows: 'Workflows', storage: 'Storage' };

function screenAt({ path: [section = 'runs', id] }: Route): VNode {
  switch (section) {
    case 'runs':
      return id ? <RunScreen key={id} runId={id} /> : <RunsScreen />;
    case 'compare':
      return <CompareScreen />;
    case 'search':
      return <SearchScreen />;
    case 'workflows':
      return <Workflows />;
    case 'storage':
      return <StorageScreen />;
    default:
      return (
        <>
          <Heading title="Not found" />
          <EmptyState icon={Compass} title="The library has no such screen">
            <a href="#/runs">See the runs</a>
          </EmptyState>
        </>
      );
  }
}

export function Library(): VNode {
  const [section = 'runs'] = route.value.path;
  useIndexing();
  return (
    <>
      <header class="library-bar">
        <Logo />
        <nav aria-label="Library">
          {Object.entries(SECTIONS).map(([name, label]) => (
            <a key={name} href={`#/${name}`} aria-current={name === section ? 'page' : undefined}>
              {label}
            </a>
          ))}
        </nav>
        <SearchBox />
      </header>
      <main class="library stack">{screenAt(route.value)}</main>
    </>
  );
}
