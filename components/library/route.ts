import { signal } from '@preact/signals';

/** The address after the #: a path that names the screen, and that screen's state. */
export interface Route {
  path: string[];
  params: URLSearchParams;
}

type Params = Record<string, string | number | undefined>;

function readRoute(): Route {
  const [, path = '', query] = /^#?([^?]*)\??(.*)$/s.exec(location.hash) ?? [];
  return { path: path.split('/').filter(Boolean), params: new URLSearchParams(query) };
}

export const route = signal(readRoute());

addEventListener('hashchange', () => {
  route.value = readRoute();
});

export function linkTo(path: string, params: Params = {}): string {
  const given = Object.entries(params).filter(([, value]) => value);
  const query = new URLSearchParams(given.map(([name, value]) => [name, String(value)]));
  return `#/${path}${query.size ? `?${query}` : ''}`;
}

export function linkToPage(page: { runId: string; key: string }, more?: Params): string {
  return linkTo(`runs/${page.runId}/page`, { key: page.key, ...more });
}

/** Changes the screen's state without adding a step for the Back button. */
export function setParams(changes: Params): void {
  const { path, params } = readRoute();
  history.replaceState(
    null,
    '',
    linkTo(path.join('/'), { ...Object.fromEntries(params), ...changes }),
  );
  route.value = readRoute();
}
