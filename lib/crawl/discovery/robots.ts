import robotsParser from 'robots-parser';
import type { Exchange } from '../../capture/exchange';
import { LIMITS } from '../limits';

/** The final response to a GET, or nothing when there was none. */
export type Get = (url: string) => Promise<Exchange | undefined>;

export interface Robots {
  allows(url: string): boolean;
  delayMs: number;
  sitemaps: string[];
}

const AGENT = 'Dragline';

/** A missing robots.txt, or a web page in its place, forbids nothing. */
export async function readRobots(origin: string, get: Get): Promise<Robots> {
  const url = new URL('/robots.txt', origin).href;
  const response = await get(url);
  const bytes =
    response?.status === 200 ? response.body?.subarray(0, LIMITS.robotsBytes) : undefined;
  const text = new TextDecoder().decode(bytes);
  const robots = robotsParser(url, /^\s*</.test(text) ? '' : text);
  return {
    allows: (target) => robots.isAllowed(target, AGENT) !== false,
    delayMs: Math.max(0, robots.getCrawlDelay(AGENT) ?? 0) * 1000,
    sitemaps: robots.getSitemaps(),
  };
}
