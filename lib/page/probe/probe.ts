import { installControls } from '../controls/install';
import { offeredByFrames } from '../own-frames';
import { watchChanges } from './changes';
import { preserveDrawings } from './drawings';
import { watchFonts } from './fonts';
import { startStyleLoads, watchFrameUse } from './frames';
import { watchLeaving } from './leaving';
import { lookOfPage } from './look';
import { enforceManners } from './manners';
import { PROBE_KEY, type ProbeOptions, type ProbeReport, type ProbeRequest } from './report';
import { watchSchedule } from './schedule';
import { watchScrolling } from './scrolling';
import { watchSheets } from './sheets';
import { restoreSignIn } from './sign-in';

type Probe = (request: ProbeRequest) => Promise<ProbeReport>;

/** Runs in a crawled page's own world before its scripts, where its timers can be seen. */
export function installProbe(options: ProbeOptions): void {
  if (PROBE_KEY in window) return;
  const startTimer = setTimeout.bind(window);
  const now = performance.now.bind(performance);
  const loaded = new Promise((resolve) => window.addEventListener('pageshow', resolve));
  const schedule = watchSchedule();
  const changes = watchChanges();
  const scrolling = watchScrolling();
  const usesFrames = watchFrameUse();
  const isLeaving = watchLeaving();
  const manners = enforceManners(options);
  watchFonts();
  watchSheets();
  preserveDrawings();
  installControls(options.explore ?? false);

  const probe: Probe = async ({ waitForLoadMs, ...request }) => {
    if (waitForLoadMs && document.readyState !== 'complete') {
      await Promise.race([loaded, new Promise((resolve) => startTimer(resolve, waitForLoadMs))]);
    }
    await schedule.catchUp();
    manners.withUser = request.withUser ?? false;
    if (request.sweep && scrolling.state() === 'wanted') void scrolling.sweep();
    if (request.rewind) scrolling.rewind();

    const { withUser } = request;
    const frames = await Promise.all(
      offeredByFrames<Probe>(PROBE_KEY).map((ofFrame) => ofFrame({ withUser })),
    );
    const isLoaded = document.readyState === 'complete' && !startStyleLoads() && !isLeaving();
    const tasks = [...schedule.outstanding(), ...frames.flatMap((frame) => frame.scheduled)];
    const scrolls = isLoaded ? scrolling.state() : 'needless';
    // Frames from other sites cannot be asked, and may need it.
    const isNeededBelow = frames.length < window.length || frames.some((it) => it.needsWaking);
    return {
      isLoaded,
      // Some loads, such as a sprite's or a mask's, end only when a frame is drawn.
      needsWaking:
        usesFrames() ||
        isNeededBelow ||
        scrolls !== 'needless' ||
        document.readyState === 'interactive',
      scheduled: tasks,
      progress: frames.reduce((sum, frame) => sum + frame.progress, changes.progress),
      quietMs: Math.min(now() - changes.changedAt, ...frames.map((frame) => frame.quietMs)),
      look: isLoaded ? lookOfPage({ isScheduled: tasks.length > 0 }) : 'ready',
      scrolling: scrolls,
      opened: [...manners.opened.splice(0), ...frames.flatMap((frame) => frame.opened)],
    };
  };
  Object.defineProperty(window, PROBE_KEY, { value: probe });
  restoreSignIn(options);
}
