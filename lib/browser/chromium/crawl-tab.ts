import { PROBE_CALL, PROBE_OPTIONS, type ProbeReport } from '../../page/probe/report';
import { linkToPage } from '../page-link';
import { type CrawlTab, type CrawlTabOptions, TabLost } from '../tab';
import { closeOwnedTab, closePopups, openOwnedTab } from '../tab-group';
import { topFrameCalls } from '../top-frame-calls';
import { requestSide } from './exchanges';
import { explorable } from './explorable';
import { Gate, isResponse } from './gate';
import { Navigator } from './navigator';
import { fullPageScreenshot } from './screenshot';
import { Session } from './session';
import { DebuggerTraffic } from './traffic';
import { keepThawed, Wakefulness } from './wakefulness';

let probeSource: Promise<string> | undefined;

async function installProbe(session: Session, { probe }: CrawlTabOptions): Promise<void> {
  probeSource ??= fetch(chrome.runtime.getURL('/probe.js')).then((response) => response.text());
  const source = `(()=>{const ${PROBE_OPTIONS}=${JSON.stringify(probe)};${await probeSource}\n})()`;
  await session.onEveryTarget((child) =>
    Promise.all([
      session.send('Page.enable', {}, child),
      session.send(
        'Page.addScriptToEvaluateOnNewDocument',
        { source, runImmediately: true },
        child,
      ),
    ]),
  );
}

/** A held request is not refused while its page lives, which might take that for a sign-out. */
function holdScriptRequests(
  session: Session,
  options: CrawlTabOptions,
  held: (() => void)[],
): Promise<unknown> {
  const gate = Gate.of(session);
  return gate.add({
    patterns: [{ resourceType: 'XHR' }, { resourceType: 'Fetch' }],
    handle(paused, child) {
      const isScripted = paused.resourceType !== 'Document' && !isResponse(paused);
      if (!isScripted || !options.mustHold(requestSide(paused.request))) return false;
      held.push(() => gate.refuse(paused, child));
      return true;
    },
  });
}

function answerDialogs(
  session: Session,
  options: CrawlTabOptions,
  isWithUser: () => boolean,
): void {
  let answered: (() => void) | undefined;
  session.on('Page.javascriptDialogOpening', ({ type }, child) => {
    if (isWithUser()) return;
    const accept = type === 'beforeunload';
    if (accept || options.probe.closeDialogs) {
      session.tell('Page.handleJavaScriptDialog', { accept }, child);
    } else answered = options.onDialog();
  });
  session.on('Page.javascriptDialogClosed', () => answered?.());
}

async function attach(id: number, options: CrawlTabOptions): Promise<CrawlTab> {
  const session = await Session.attach(id).catch((error: Error) => {
    throw new TabLost('refused', error.message);
  });
  const wakefulness = new Wakefulness(session);
  keepThawed(session);
  const held: (() => void)[] = [];
  const [traffic] = await Promise.all([
    DebuggerTraffic.watch(session, options.isStored),
    installProbe(session, options),
    holdScriptRequests(session, options, held),
  ]);
  const navigator = await Navigator.watch(session, traffic);
  answerDialogs(session, options, () => navigator.isUserLed);
  closePopups(id, () => navigator.isUserLed || !options.probe.closeDialogs, session.ended);
  session.on('Page.windowOpen', ({ url }) => navigator.links.push({ url, source: 'popup' }));

  async function park(): Promise<void> {
    navigator.halt();
    // A page that is kept for the Back button would keep its streams open.
    session.tell('Page.stopLoading');
    await session.send('Page.navigate', { url: 'about:blank' });
  }

  return {
    ...linkToPage(id),
    ...topFrameCalls(id, navigator),
    ...explorable(session, traffic),
    id,
    traffic,
    lost: session.ended,
    screenshot: () => wakefulness.wakeForPicture().then(() => fullPageScreenshot(session)),
    park,
    async navigate(navigation) {
      // Going from one hash route to another would load nothing and keep the last route's state.
      if (navigation.url.includes('#')) await park();
      wakefulness.beginPage();
      await navigator.go(navigation);
    },
    async probe(request) {
      const expression = `${PROBE_CALL}?.(${JSON.stringify(request)})`;
      const { result } = await session.send('Runtime.evaluate', {
        expression,
        returnByValue: true,
        awaitPromise: true,
      });
      const report = result.value as ProbeReport | undefined;
      if (report?.needsWaking) await wakefulness.wake();
      return report;
    },
    async picture() {
      await wakefulness.wakeForPicture();
      const { data } = await session.send('Page.captureScreenshot', {
        format: 'jpeg',
        quality: 35,
        optimizeForSpeed: true,
      });
      return `data:image/jpeg;base64,${data}`;
    },
    async close() {
      navigator.halt();
      // A script that never yields would otherwise keep its process, and any tab that shares it.
      session.tell('Runtime.terminateExecution');
      // The debugger lets paused requests go when it leaves.
      if (held.length > 0)
        await session.send('Page.navigate', { url: 'about:blank' }).catch(() => {});
      for (const refuse of held) refuse();
      await closeOwnedTab(id);
      session.end(new TabLost('closed'));
    },
  };
}

export async function openCrawlTab(options: CrawlTabOptions): Promise<CrawlTab> {
  const id = await openOwnedTab();
  try {
    return await attach(id, options);
  } catch (error) {
    await closeOwnedTab(id);
    throw error;
  }
}

export async function borrowTab(id: number, options: CrawlTabOptions): Promise<CrawlTab> {
  const tab = await attach(id, options);
  return {
    ...tab,
    async close() {
      await tab.probe({ withUser: true }).catch(() => {});
      await Session.of(id)?.detach();
    },
  };
}
