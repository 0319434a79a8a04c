import { expect, test } from 'vitest';
import { WholeFiles } from '../../../lib/crawl/tabs/whole-files';

test.each([
  ['is reset before its headers', 'failed', { reason: 'network-error' }],
  ['breaks off', 'failed', { reason: 'network-error', status: 200 }],
  ['is refused', 'file', { reason: 'http-error', status: 403 }],
])('a file of unstated size whose second request %s ends as "%s"', async (_, kind, failure) => {
  const files = new WholeFiles({ visit: async () => ({ kind: 'failed', ...failure }) });
  const first = { kind: 'file', status: 200, file: { headers: [], mimeType: 'application/pdf' } };
  expect((await files.confirm(first, { url: 'http://site.test/report' })).kind).toBe(kind);
});
