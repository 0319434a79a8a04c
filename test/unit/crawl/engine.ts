import 'fake-indexeddb/auto';
import { expect, vi } from 'vitest';
import { Keeper } from '../../../lib/capture/keeper';
import { Crawl } from '../../../lib/crawl/crawl';
import { fetchFor } from '../../../lib/crawl/own-requests';
import { runHandlers } from '../../../lib/run/handlers';
import { hasEnded } from '../../../lib/run/status';
import { Supervisor } from '../../../lib/run/supervisor';
import { Database } from '../../../lib/store/database';

// Browsers have these two, and Node 20 does not.
Promise.withResolvers ??= () => {
  const resolvers = {};
  const promise = new Promise((resolve, reject) => Object.assign(resolvers, { resolve, reject }));
  return { promise, ...resolvers };
};
Uint8Array.prototype.toBase64 ??= function () {
  return Buffer.from(this).toString('base64');
};

export const HOME = 'http://site.test';
export const links = (paths) => paths.map((path) => `<a href="${path}">${path}</a>`).join(' ');
export const redirect = (location) => new Response('', { status: 302, headers: { location } });

/** The whole engine without rendering, on a site in memory: `answer` returns markup or a response. */
export function createEngine(answer, deliver = async () => {}, services = {}) {
  const requests = [];
  vi.stubGlobal('fetch', async (url, { method, signal }) => {
    const path = url.replace(HOME, '');
    requests.push(method === 'GET' ? path : `${method} ${path}`);
    const aborted = new Promise((_, fail) => signal.addEventListener('abort', fail));
    const given = await Promise.race([answer(path), aborted]);
    if (given instanceof Response) return given;
    return new Response(given, { headers: { 'content-type': 'text/html' } });
  });
  const db = new Database(crypto.randomUUID());
  const supervisor = new Supervisor(db, {
    openKeeper: (context) =>
      Keeper.open(db, context.run.id, undefined, fetchFor(context, context.aborted)),
    createActivity: (context) => new Crawl(context, {}),
    holds: [],
    deliver,
    keepAlive: (work) => work,
    discardBeside: async () => {},
    ...services,
  });
  const runs = runHandlers(db, supervisor, { draglineVersion: '1', browserVersion: '1' });
  const until = (isMet) => expect.poll(isMet, { timeout: 50_000, interval: 5 }).toBeTruthy();

  async function start(settings = {}, urls = [`${HOME}/`]) {
    const defaults = { render: false, sitemap: false, robotsSitemaps: false, timeout: 600 };
    const request = { urls, settings: { ...defaults, ...settings }, unattended: true };
    return (await runs['run.start'](request)).id;
  }

  /** Waits until the run has ended or paused. `outcomes` has each path's reason or outcome. */
  async function result(runId) {
    await until(async () => {
      const { status } = await db.runs.get(runId);
      return (hasEnded(status) || status === 'paused') && !supervisor.engagementOf(runId);
    });
    const entries = await db.entries.filter((it) => it.runId === runId).toArray();
    const outcomes = entries.map((it) => [it.url.replace(HOME, ''), it.reason ?? it.outcome]);
    return { run: await db.runs.get(runId), entries, outcomes: Object.fromEntries(outcomes) };
  }

  const crawl = async (...args) => result(await start(...args));
  return { db, supervisor, runs, requests, until, start, result, crawl };
}
