import { type Cause, strongest } from '../../capture/compare/versions';
import type { Root } from '../roots';
import { isSecretField, passwordsSeen } from '../secret-fields';
import { type FrameReading, readFrame, readFrameNow } from '../snapshot/read-frame';
import { Actions } from './actions';
import { type Listener, listen } from './listeners';
import { loadingOf } from './loading';
import type { Report, Urgency, WatchMessage } from './messages';
import { Restless } from './restless';
import { Schedule } from './schedule';

/** Past this many of the page's own changes, more tell nothing until it has been read. */
const STORM_RECORDS = 500;
const EVERYTHING = { subtree: true, childList: true, characterData: true, attributes: true };

function addsContent({ addedNodes }: MutationRecord): boolean {
  return [...addedNodes].some((node) => node instanceof Element && node.childElementCount > 1);
}

/** Follows one document of a recorded tab, and sends its states to the background. */
export class Watcher implements Listener {
  private readonly observer = new MutationObserver((records) => this.changed(records));
  private readonly restless = new Restless();
  private readonly schedule = new Schedule();
  private readonly actions = new Actions();
  /** The last value of each, in case the field is cleared or removed before the next reading. */
  private readonly typedSecrets = new Map<Element, string>();
  private listening = new AbortController();
  private roots: Root[] = [document];
  private timer?: ReturnType<typeof setTimeout>;
  private records = 0;
  private hasTyped = false;
  private hasMetSecret = false;
  private readAt?: number;
  /** The cause of the last reading, while a part that it set aside as restless may yet come to rest. */
  private owed?: Cause;

  constructor(
    private readonly send: (message: WatchMessage) => Promise<void>,
    private readonly onGone: () => void,
  ) {
    this.connect();
    this.note('page', document.readyState === 'complete' ? 'clear' : 'slight');
  }

  private get wasRead(): boolean {
    return this.readAt !== undefined;
  }

  /** Nothing that the user did has changed the document since its last report. */
  get isAsReported(): boolean {
    return !this.isUnsaved || this.actions.actedAt < (this.readAt ?? -Infinity);
  }

  get isUnsaved(): boolean {
    return !this.wasRead || (this.schedule.hasNews && this.schedule.cause !== 'page');
  }

  async report(urgency: Urgency): Promise<void> {
    this.changed(this.observer.takeRecords());
    const now = performance.now();
    const { cause, hasNews } = this.schedule;
    const isDue = cause && (now >= this.schedule.dueAt() || (hasNews && cause !== 'page'));
    if (this.wasRead && urgency !== 'all' && !(urgency === 'due' ? isDue : cause)) return;
    if (urgency !== 'due' && this.hasTyped) this.note('user', 'clear');
    const reading = readFrame(this.found);
    const about = this.closeReading(now);
    await this.sendReport(await reading, about, false);
  }

  beforeAction(isLink: boolean): void {
    this.changed(this.observer.takeRecords());
    const now = performance.now();
    if (this.hasTyped) this.note('user', 'clear');
    if (!this.schedule.hasNews || !(isLink || this.schedule.isRested(now))) return;
    void this.sendReport(readFrameNow(this.found), this.closeReading(now), true);
  }

  action(path: EventTarget[]): void {
    this.changed(this.observer.takeRecords());
    this.actions.actedAt = performance.now();
    this.restless.restartCounts(this.actions.actedAt);
    this.roots = [...new Set([...this.roots, ...path.filter((it) => it instanceof ShadowRoot)])];
    this.observe();
    // Asking makes them remembered, before a reveal button can turn them into text fields.
    for (const root of this.roots)
      root.querySelectorAll('input[type=password]').forEach(isSecretField);
    // A stylesheet or a new shadow root can answer it with no mutation to show.
    this.note('page', 'habit');
  }

  typed(field: Element): void {
    if (isSecretField(field)) this.typedSecrets.set(field, (field as HTMLInputElement).value);
    else this.hasTyped = true;
    this.hasMetSecret ||= this.typedSecrets.size > 0;
    this.note('page', 'slight');
  }

  selected(): void {
    this.note('user', 'clear');
  }

  scrolled(): void {
    this.actions.scrolledAt = performance.now();
    if (this.records > STORM_RECORDS) this.observe();
  }

  hovered(): void {
    this.actions.hoveredAt = performance.now();
  }

  routed(): void {
    this.note(this.actions.prompting(performance.now()) === 'none' ? 'scroll' : 'user', 'clear');
  }

  loaded(): void {
    if (document.readyState === 'complete' && !this.wasRead) this.note('page', 'clear');
  }

  leaving(isByScript: boolean): void {
    const isHop = isByScript && !this.wasRead && this.actions.actedAt < 0;
    // What changes between a click and the next page is a progress bar or a disabled button.
    const isOnItsWay = this.wasRead && this.actions.prompting(performance.now()) === 'direct';
    if (!isHop && (!isOnItsWay || this.hasTyped)) this.beforeAction(true);
  }

  gone(): void {
    this.listening.abort();
    this.observer.disconnect();
    clearTimeout(this.timer);
    this.onGone();
  }

  pictured(tookMs: number): void {
    this.schedule.pictured(performance.now(), tookMs);
  }

  private readonly found = (roots: Root[]): void => {
    this.roots = roots;
  };

  private connect(): void {
    this.listening.abort();
    this.listening = new AbortController();
    listen(this, this.listening.signal);
    this.observe();
  }

  private observe(): void {
    this.records = 0;
    for (const root of this.roots) this.observer.observe(root, EVERYTHING);
  }

  private changed(records: MutationRecord[]): void {
    const now = performance.now();
    const prompting = this.actions.prompting(now);
    for (const record of records.slice(0, STORM_RECORDS)) {
      const isHabit = this.restless.note(record, prompting, now);
      const isClear = addsContent(record) || (prompting === 'direct' && !isHabit);
      const cause = isHabit && !isClear ? 'page' : this.actions.causeOf(record, now);
      this.schedule.note(cause, isClear ? 'clear' : isHabit ? 'habit' : 'slight', now);
    }
    this.records += prompting === 'direct' ? 0 : records.length;
    if (this.records > STORM_RECORDS) this.observer.disconnect();
    if (records.length > 0) this.timer ??= setTimeout(this.wake);
  }

  private note(cause: Cause, weight: 'habit' | 'slight' | 'clear'): void {
    this.schedule.note(cause, weight, performance.now());
    this.wake();
  }

  /** One timer runs at a time, for the moment when the document may be due. */
  private readonly wake = (): void => {
    clearTimeout(this.timer);
    this.timer = undefined;
    const now = performance.now();
    if (!this.schedule.cause && this.owed) {
      const calmAt = this.restless.nextCalm(now);
      if (calmAt) this.wakeIn(calmAt - now);
      else this.schedule.note(this.owed, 'clear', now);
    }
    if (!this.schedule.cause) return;
    const wait = this.schedule.dueAt() - now;
    if (wait > 0) this.wakeIn(wait);
    else void this.send({ watch: 'due' });
  };

  private wakeIn(ms: number): void {
    this.timer = setTimeout(this.wake, ms + 1);
  }

  private closeReading(startedAt: number): Omit<Report, 'reading'> {
    const cause = this.schedule.cause ?? 'page';
    const restless = this.restless.texts(startedAt, cause === 'user');
    this.connect();
    this.schedule.read(startedAt, performance.now() - startedAt);
    const earlier = this.actions.prompting(startedAt) === 'none' ? undefined : this.owed;
    const mayCalm = restless.length > 0 && this.restless.nextCalm(startedAt);
    this.owed = mayCalm ? strongest(earlier ?? cause, cause) : undefined;
    this.readAt = startedAt;
    this.hasTyped &&= cause !== 'user';
    this.wake();
    return { cause, restless, ...loadingOf() };
  }

  private sendReport(reading: FrameReading, about: Omit<Report, 'reading'>, isParting: boolean) {
    reading.secrets.push(...this.typedSecrets.values());
    // A form's hidden fields may copy what was typed, and links are stored in a usable state.
    if (this.hasMetSecret || passwordsSeen().length > 0) {
      reading.links = reading.links.filter(({ source }) => source !== 'form');
    }
    this.typedSecrets.clear();
    const report = JSON.stringify({ reading, ...about } satisfies Report);
    return this.send({ watch: 'report', report, isParting });
  }
}
