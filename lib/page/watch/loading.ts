import { withoutFragment } from '../../text/fragment';
import type { Report } from './messages';

const BY_SCRIPT = /^(script|fetch|xmlhttprequest|iframe|frame)$/;

/** How this document was loaded, from the browser's own timing records. */
export function loadingOf(): Pick<Report, 'status' | 'isPdf' | 'isBareError' | 'requests'> {
  const own = performance.getEntriesByType('navigation') as PerformanceResourceTiming[];
  const resources = performance.getEntriesByType('resource') as PerformanceResourceTiming[];
  const requests = [
    ...own,
    ...resources.filter(({ initiatorType }) => BY_SCRIPT.test(initiatorType)),
  ]
    .filter(({ name }) => name.startsWith('http'))
    .map(({ name, startTime }) => ({
      url: withoutFragment(name),
      startedAt: performance.timeOrigin + startTime,
    }));
  const status = own[0]?.responseStatus || 200;
  return {
    status,
    isPdf: document.contentType === 'application/pdf',
    // The size is also 0 while a body is still arriving.
    isBareError: status >= 400 && !own[0]?.decodedBodySize && !document.body?.textContent,
    requests,
  };
}
