import { AsyncLocalStorage } from 'node:async_hooks';
import { onTestFinished, vi } from 'vitest';
import { takeTicket } from '../../../cli/fleet/ticket';
import { holdCrew } from '../../../lib/fleet/coordinator/remote-crew';
import { fleetHandlers } from '../../../lib/fleet/handlers';
import { Shift } from '../../../lib/fleet/worker/shift';
import { recover } from '../../../lib/run/recover';
import { createEngine, HOME } from '../crawl/engine';

const STORE_URL = 'http://store.test';

function machine(answer, services) {
  const engine = createEngine(answer, undefined, services);
  return { ...engine, ...fleetHandlers(engine.db, engine.supervisor, engine.runs['run.start']) };
}

/**
 * A coordinator and its workers, on a site and a store in memory. `answer` also gets the worker's
 * name. `assign` stands for the queue: it names an order's worker, or leaves the order waiting.
 */
export function createFleet(
  answer,
  { names = ['a', 'b'], assign = (_order) => 'a', accounts = [] } = {},
) {
  const asking = new AsyncLocalStorage();
  const requests = [];
  const orders = [];
  /** Everything that was ever put in the store. */
  const written = [];
  const objects = new Map();
  const store = {
    get: async (name) => objects.get(name),
    async put(name, bytes) {
      written.push(bytes);
      objects.set(name, bytes);
    },
    delete: async (name) => void objects.delete(name),
  };
  const site = (path) => answer(path, asking.getStore());
  const asWorker = { createActivity: (context) => new Shift(context, {}) };
  const workers = new Map(names.map((name) => [name, machine(site, asWorker)]));
  const fleet = { coordinator: newCoordinator(), orders, requests, written, objects, start, kill };
  let isOver = false;
  onTestFinished(async () => {
    isOver = true;
    for (const worker of workers.values()) await worker['shift.end']();
  });

  function newCoordinator() {
    const coordinator = machine(site, { holds: [holdCrew] });
    const fetchSite = fetch;
    vi.stubGlobal('fetch', async (url, options) => {
      if (!url.startsWith(STORE_URL)) {
        requests.push(`${options.method} ${url.replace(HOME, '')}`);
        return fetchSite(url, options);
      }
      const name = url.slice(STORE_URL.length + 1);
      const bytes = await store[options.method.toLowerCase()](name, options.body);
      return new Response(bytes, { status: bytes ? 200 : 204 });
    });
    return coordinator;
  }

  async function carryOut(order) {
    const { coordinator } = fleet;
    orders.push(order);
    const worker = order.worker ?? (await assign(order));
    if (!worker) return;
    const job = { id: order.id, data: { order }, extendLock: async () => 1 };
    const request = { order, worker, storeUrl: STORE_URL, credentials: {}, accounts };
    if (workers.has(worker) && (!order.isSentOnce || (await takeTicket(store, job))))
      await asking.run(worker, () => workers.get(worker)['shift.fulfil'](request));
    coordinator['crew.report']({ runId: order.runId, id: order.id, state: 'ended' });
  }

  async function relay(runId) {
    while (!isOver) {
      const link = { runId, storeUrl: STORE_URL, workers: names };
      // A visit that is under way as the test ends is cut short.
      for (const order of await fleet.coordinator['crew.take'](link))
        carryOut(order).catch((error) => isOver || Promise.reject(error));
    }
  }

  async function start(settings = {}) {
    const defaults = { render: false, sitemap: false, robotsSitemaps: false, concurrency: 1 };
    const { id } = await fleet.coordinator.runs['run.start']({
      urls: [`${HOME}/`],
      settings: { ...defaults, timeout: 600, ...settings },
      unattended: true,
      fleet: { role: 'coordinator' },
    });
    void relay(id);
    return id;
  }

  /** A new coordinator gets what the old one had on disk, and the store stays as it was. */
  async function kill(runId) {
    const old = fleet.coordinator;
    const tables = await old.db.transaction('r', old.db.tables, () =>
      Promise.all(old.db.tables.map((table) => table.toArray())),
    );
    const left = new Map(objects);
    await old.supervisor.cancel(runId);
    for (const [name, bytes] of left) objects.set(name, bytes);
    fleet.coordinator = newCoordinator();
    const { db, supervisor } = fleet.coordinator;
    await Promise.all(db.tables.map((table, at) => table.bulkPut(tables[at])));
    await recover(db, supervisor, { isNewBrowser: true });
  }

  return fleet;
}
