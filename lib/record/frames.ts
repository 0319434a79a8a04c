import type { PageLink } from '../browser/tab';
import { type Cause, strongest } from '../capture/compare/versions';
import { joinFrames } from '../capture/join-frames';
import type { PageReading } from '../capture/reading';
import { keepSheetEdits } from '../capture/sheet-edits';
import type { Report } from '../page/watch/messages';

/** A recorded page at one moment, before it is judged. */
export interface RecordedState extends Omit<Report, 'reading'> {
  reading: PageReading;
}

/**
 * The latest report of each frame of a tab. A frame is read again only when it has changed, so a
 * ticking advertisement costs the page around it nothing.
 */
export class Frames {
  private readonly reports = new Map<number, Report>();
  /** Frames whose reports are in no state yet. */
  private readonly fresh = new Set<number>();
  private cause: Cause = 'page';

  hasFresh(frameId: number): boolean {
    return this.fresh.has(frameId);
  }

  set(frameId: number, report: Report): void {
    this.reports.set(frameId, report);
    this.fresh.add(frameId);
    this.ascribe(report.cause);
  }

  /** Names a cause of the next state that the page cannot know. */
  ascribe(cause: Cause): void {
    this.cause = strongest(this.cause, cause);
  }

  keepOnly(frameIds: number[]): void {
    for (const id of this.reports.keys())
      if (id !== 0 && !frameIds.includes(id)) this.reports.delete(id);
  }

  /** Asks the frames that have just reported for the linked sheets that scripts have changed. */
  async keepSheetEdits(page: PageLink): Promise<void> {
    const fresh = [...this.reports].filter(([id]) => this.fresh.has(id));
    await Promise.all(fresh.map(([id, { reading }]) => keepSheetEdits(page, id, reading)));
  }

  /** The page as it now stands, unless nothing is new or its top document has not reported. */
  takeState(): RecordedState | undefined {
    const topReport = this.reports.get(0);
    if (this.fresh.size === 0 || !topReport) return undefined;
    // Frame IDs rise in the order of creation, and joining changes the references that it is given.
    const reports = [...this.reports].sort(([a], [b]) => a - b).map(([, report]) => report);
    const [top, ...others] = reports.map(({ reading }) => ({
      ...reading,
      document: {
        ...reading.document,
        references: reading.document.references.map((it) => ({ ...it })),
      },
    }));
    const state = top && {
      ...topReport,
      reading: joinFrames(top, others),
      cause: this.cause,
      restless: reports.flatMap(({ restless }) => restless),
      requests: reports.flatMap(({ requests }) => requests),
    };
    this.fresh.clear();
    this.cause = 'page';
    return state;
  }
}
