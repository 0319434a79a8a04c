import browser, { type Runtime, type WebNavigation } from 'webextension-polyfill';
import { listen } from '../listen';
import { linkToPage } from '../page-link';
import { type CrawlTab, type CrawlTabOptions, TabLost } from '../tab';
import { closeOwnedTab, closePopups, openOwnedTab } from '../tab-group';
import { topFrameCalls } from '../top-frame-calls';
import type { Sent } from './exchanges';
import { outgoing, WriteBlock } from './explorable';
import type { DialogMessage } from './in-page/dialogs';
import { Navigator } from './navigator';
import { PageWorld } from './page-world';
import { fullPageScreenshot } from './screenshot';
import { rememberScript } from './script-memory';
import { showOwnPage } from './send-form';
import { RequestTraffic, type Steering } from './traffic';

function reportDialogs(id: number, onDialog: () => (() => void) | undefined, until: AbortSignal) {
  let answered: (() => void) | undefined;
  listen(until, browser.runtime.onMessage, (given: unknown, sender: Runtime.MessageSender) => {
    const { dialog } = (given ?? {}) as Partial<DialogMessage>;
    if (!dialog || sender.tab?.id !== id) return undefined;
    answered?.();
    answered = dialog === 'opened' ? onDialog() : undefined;
    return undefined;
  });
}

function attach(id: number, options: CrawlTabOptions): [CrawlTab, PageWorld, AbortController] {
  const life = new AbortController();
  const { signal } = life;
  listen(
    signal,
    browser.tabs.onRemoved,
    (tabId) => tabId === id && life.abort(new TabLost('closed')),
  );
  const world = new PageWorld(id, options.probe);
  const navigator = new Navigator(id, world);
  const block = new WriteBlock(id, world, signal);
  /** A held request is not refused while its page lives, which might take that for a sign-out. */
  const gone = new Promise<'refuse'>((end) =>
    signal.addEventListener('abort', () => end('refuse')),
  );
  let hasPage = false;
  let hasFrames = false;
  let isTickingFrames = false;

  const onRequest = (sent: Sent): ReturnType<Steering['onRequest']> => {
    if (!block.allows(sent)) return 'refuse';
    if (sent.type === 'main_frame') return navigator.mayRequest(sent) ? 'watch' : 'refuse';
    return sent.type === 'xmlhttprequest' && options.mustHold(outgoing(sent)) ? gone : 'watch';
  };
  const traffic = new RequestTraffic(
    id,
    {
      isStored: options.isStored,
      onRequest,
      onResponse: (sent, ...answer) =>
        sent.type.endsWith('_frame') ? navigator.courseOf(sent, ...answer) : undefined,
      onEnd(sent, exchange, error) {
        if (exchange) rememberScript(exchange);
        if (error && sent.type.endsWith('_frame')) world.release(sent.frameId);
        if (sent.type === 'main_frame') navigator.ended(sent, exchange, error);
      },
    },
    signal,
  );

  async function onCommitted({ tabId, frameId, url }: WebNavigation.OnCommittedDetailsType) {
    if (tabId !== id || (frameId === 0 && !url.startsWith('http'))) return;
    hasFrames = frameId !== 0;
    const attempt = frameId === 0 ? navigator.committed(url) : undefined;
    if (attempt) traffic.forgetBefore(attempt.id);
    if (frameId === 0) block.beginPage(url);
    hasPage ||= attempt !== undefined;
    // A frame's first, empty document commits too, and is not the one whose bytes are held.
    const hasProbe = await world.install(
      { frameIds: [frameId] },
      url.startsWith('http') ? frameId : undefined,
      url,
    );
    if (attempt) navigator.probed(attempt, hasProbe);
  }
  listen(signal, browser.webNavigation.onCommitted, onCommitted);
  closePopups(id, () => navigator.isUserLed || !options.probe.closeDialogs, signal);
  reportDialogs(id, () => (navigator.isUserLed ? undefined : options.onDialog()), signal);

  /** Not waited for: a frame from another site can hang by itself. */
  function tickForeignFrames(): void {
    if (!hasFrames || isTickingFrames) return;
    isTickingFrames = true;
    const done = (): void => {
      isTickingFrames = false;
    };
    world.call('tickIfForeign', [navigator.isUserLed], { allFrames: true }).then(done, done);
  }

  /** Firefox has no event for a crash. It leaves the tab on an empty document. */
  async function checkAlive(): Promise<void> {
    const frame = await browser.webNavigation.getFrame({ tabId: id, frameId: 0 }).catch(() => null);
    const isEmpty = frame && /^about:(blank|tabcrashed)/.test(frame.url);
    const isLeaving = traffic.pending().some(({ isTopDocument }) => isTopDocument);
    if (hasPage && isEmpty && !isLeaving) life.abort(new TabLost('crashed'));
  }

  function park(): Promise<void> {
    hasPage = false;
    navigator.halt();
    return showOwnPage(id, 'about:blank');
  }

  const tab: CrawlTab = {
    ...linkToPage(id),
    ...block.calls,
    ...topFrameCalls(id, navigator),
    id,
    traffic,
    lost: signal,
    screenshot: () => fullPageScreenshot(id),
    park,
    async navigate(navigation) {
      // Going from one hash route to another would load nothing and keep the last route's state.
      if (navigation.url.includes('#')) await park();
      hasPage = false;
      traffic.forgetBefore();
      await navigator.go(navigation);
    },
    async probe(request) {
      tickForeignFrames();
      const report = await world.call('probe', [request]).catch(() => undefined);
      if (!report) await checkAlive();
      traffic.awaitedByPage = report?.awaited ?? [];
      traffic.loadedByPage = report?.loaded ?? [];
      return report;
    },
    picture: () => browser.tabs.captureTab(id, { format: 'jpeg', quality: 35, scale: 0.5 }),
    async close() {
      navigator.halt();
      await closeOwnedTab(id);
      life.abort(new TabLost('closed'));
    },
  };
  return [tab, world, life];
}

export async function openCrawlTab(options: CrawlTabOptions): Promise<CrawlTab> {
  const [tab] = attach(await openOwnedTab(), options);
  return tab;
}

export async function borrowTab(id: number, options: CrawlTabOptions): Promise<CrawlTab> {
  const [tab, world, life] = attach(id, options);
  await world.install({ allFrames: true });
  return {
    ...tab,
    async close() {
      await tab.probe({ withUser: true }).catch(() => {});
      life.abort(new TabLost('closed'));
    },
  };
}
