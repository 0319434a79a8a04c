import { expect, onTestFinished, test, vi } from 'vitest';
import { Pacer } from '../../../lib/crawl/pacer';
import { Requester } from '../../../lib/crawl/requester';
import { WholeFiles } from '../../../lib/crawl/tabs/whole-files';
import { parseSettings } from '../../../lib/settings/parse';

vi.mock('webextension-polyfill', () => ({ default: {} }));

test.each([
  ['is reset before its headers', 'failed', { reason: 'network-error' }],
  ['breaks off', 'failed', { reason: 'network-error', status: 200 }],
  ['is refused', 'file', { reason: 'http-error', status: 403 }],
])('a file of unstated size whose second request %s ends as "%s"', async (_, kind, failure) => {
  const files = new WholeFiles({ visit: async () => ({ kind: 'failed', ...failure }) });
  const first = { kind: 'file', status: 200, file: { headers: [], mimeType: 'application/pdf' } };
  expect((await files.confirm(first, { url: 'http://site.test/report' })).kind).toBe(kind);
});

test('each further request for a file waits out the delay', async () => {
  vi.useFakeTimers({ now: 0 });
  onTestFinished(() => vi.useRealTimers());
  const sentAt = [];
  const send = (visit) => {
    sentAt.push(Date.now());
    return visit;
  };
  const files = new WholeFiles({ visit: async () => send({ kind: 'failed', status: 403 }) });
  const tab = {
    async visit(request) {
      await files.visit(request);
      request.onSent();
      return files.confirm(send({ kind: 'file', status: 200, file: { headers: [] } }), request);
    },
  };
  const requester = new Requester({
    context: { run: { settings: parseSettings({ delay: 500 }) } },
    pacer: new Pacer(),
    dispatcher: { leaving: new AbortController().signal, wake() {} },
  });
  const visits = ['a', 'b'].map((it) => requester.page(tab, { url: `http://site.test/${it}.pdf` }));
  await Promise.all([...visits, vi.runAllTimersAsync()]);
  expect(sentAt).toEqual([0, 500, 1000, 1500, 2000, 2500]);
});
