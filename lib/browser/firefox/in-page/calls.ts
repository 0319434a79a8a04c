import type { ControlCalls } from '../../../page/controls/control';
import type { ProbeOptions, ProbeReport, ProbeRequest } from '../../../page/probe/report';
import type { AwaitedRequest, Loaded } from './requests';

export const WORLD_KEY = Symbol.for('dragline.world');

/** What the background can call in the page's own world of a crawl tab's frame. */
export interface WorldCalls {
  install(options: ProbeOptions, userAgent?: string | null): true;
  probe(
    request: ProbeRequest,
  ): Promise<ProbeReport & { awaited: AwaitedRequest[]; loaded: Loaded[] }>;
  controls(name: keyof ControlCalls, args: unknown[]): { value: unknown; closedSockets: string[] };
  /** These two are for the frames that the top document's probe cannot reach. */
  tickIfForeign(withUser: boolean): Promise<void>;
  holdIfForeign(): void;
}
