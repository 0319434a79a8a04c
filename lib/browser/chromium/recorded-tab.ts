import type { Bytes } from '../../capture/exchange';
import { linkToPage } from '../page-link';
import { RecordedTraffic } from '../recorded-traffic';
import { isRecorded, type RecordedTab, type RecordedTabOptions } from '../recording';
import { bytesOf, kindOf } from './exchanges';
import { fullPageScreenshot } from './screenshot';
import { Session } from './session';
import { DebuggerTraffic } from './traffic';

/** Follows the top frame's address in step with the requests, which tab events are not. */
async function watchTraffic(
  session: Session,
  options: RecordedTabOptions,
): Promise<DebuggerTraffic> {
  let pageUrl = (await chrome.tabs.get(session.tabId)).url ?? '';
  session.on('Page.frameNavigated', ({ frame }, child) => {
    if (!child && !frame.parentId) pageUrl = frame.url;
  });
  session.on('Network.loadingFinished', options.onResponse);
  const [traffic] = await Promise.all([
    DebuggerTraffic.watch(session, options.isStored, ({ request: { url }, type }, isTopDocument) =>
      isRecorded({ url, kind: kindOf(type), isTopDocument }, pageUrl, options),
    ),
    session.send('Page.enable'),
  ]);
  session.on('Page.frameNavigated', ({ frame }) => {
    if (traffic.isTopFrame(frame.id)) traffic.endBefore(frame.loaderId);
  });
  session.on('Page.navigatedWithinDocument', ({ frameId, url }) => {
    if (traffic.isTopFrame(frameId)) pageUrl = url;
  });
  return traffic;
}

/** All that can be had without the debugger, and only of the tab in front. */
async function viewportScreenshot(tabId: number): Promise<Bytes> {
  const before = await chrome.tabs.get(tabId);
  const dataUrl =
    before.active && (await chrome.tabs.captureVisibleTab(before.windowId, { format: 'png' }));
  if (!dataUrl || !(await chrome.tabs.get(tabId)).active)
    throw new Error('The tab is not in front.');
  return bytesOf(dataUrl.slice(dataUrl.indexOf(',') + 1), true);
}

export function adoptTab(id: number, options: RecordedTabOptions): RecordedTab {
  const recorded = new RecordedTraffic();
  let live: { session: Session; traffic: DebuggerTraffic } | undefined;
  let connecting: Promise<void> | undefined;
  /** Released, or the user dismissed the debugging bar, which they should not have to do twice. */
  let isUnwanted = false;

  const onDetach = ({ tabId }: chrome.debugger.Debuggee, reason: string): void => {
    if (tabId === id && reason === 'canceled_by_user') isUnwanted = true;
  };
  chrome.debugger.onDetach.addListener(onDetach);

  async function attach(): Promise<void> {
    // A killed worker leaves its debugger attached.
    await chrome.debugger.detach({ tabId: id }).catch(() => {});
    const session = await Session.attach(id);
    const traffic = await watchTraffic(session, options);
    session.ended.throwIfAborted();
    live = { session, traffic };
    recorded.readFrom(traffic);
    options.onTraffic(true);
    session.ended.addEventListener('abort', () => {
      live = undefined;
      recorded.breakOff();
      if (session.ended.reason.how === 'detached') options.onTraffic(false);
    });
  }

  return {
    ...linkToPage(id),
    id,
    traffic: recorded,
    readDownload: async (url) => live?.traffic.readDownload(url),
    screenshot: () => (live ? fullPageScreenshot(live.session) : viewportScreenshot(id)),
    async connect() {
      if (live || isUnwanted) return;
      connecting ??= attach()
        .catch(() => options.onTraffic(false))
        .finally(() => {
          connecting = undefined;
        });
      await connecting;
    },
    async release() {
      isUnwanted = true;
      chrome.debugger.onDetach.removeListener(onDetach);
      await Session.of(id)?.detach();
    },
  };
}
