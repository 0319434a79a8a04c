import type { Exchange } from '../../capture/exchange';
import type { ApiKind } from '../../store/records';
import type { FileVisit, PageVisit } from '../visit';
import { detectApi, isGraphqlCall } from './api';

export interface LoadedApi {
  url: string;
  api: ApiKind;
  file: Exchange;
}

/** The definitions that a page's scripts loaded, and the GraphQL endpoints that they called. */
export function loadedApis(visit: PageVisit): LoadedApi[] {
  return visit.exchanges.flatMap((file) => {
    const api = file.kind === 'data' && detectApi(file);
    if (!api) return [];
    return { api, file, url: isGraphqlCall(file) ? file.url.replace(/\?.*/s, '') : file.url };
  });
}

/** What the visited document itself is. A definition may be served as HTML by mistake. */
export function apiOfVisit(visit: PageVisit | FileVisit): ApiKind | undefined {
  const own =
    visit.kind === 'file' ? visit.file : visit.exchanges.findLast((it) => it.isTopDocument);
  return own && detectApi(own);
}
