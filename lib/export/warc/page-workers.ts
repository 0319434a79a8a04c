import { NO_WORKER } from '../../browser/export-workers';
import type { Database } from '../../store/database';
import type { ExportContext } from '../format';
import { type PageOrder, type RenderedPage, renderPage } from './render-page';

/** With fewer bytes of pages, starting workers takes longer than they save. */
const WORTH_WORKERS = 4 * 1024 * 1024;
const MOST_WORKERS = 4;
const BYTES_FOR_A_WORKER = 8 * 1024 * 1024;

type Reply = { id: number } & ({ page: RenderedPage } | { error: string });

export interface PageRenderer {
  /** How far to read ahead to keep it busy. */
  bytesAhead: number;
  render(order: PageOrder): Promise<RenderedPage>;
  close(): Promise<unknown>;
}

/** A worker's side. */
export function servePages(db: Database, port: MessagePort): void {
  const reply = (message: Reply) => port.postMessage(message);
  port.onmessage = ({ data: { id, order } }: MessageEvent<{ id: number; order: PageOrder }>) =>
    renderPage(db, order).then(
      (page) => reply({ id, page }),
      (error: Error) => reply({ id, error: error.message }),
    );
}

/** The export's side of one worker. */
class PageWorker {
  /** The size of the pages that it has been given and has not finished. */
  load = 0;
  readonly channel = new MessageChannel();
  readonly #waiting = new Map<number, (reply?: Reply) => void>();
  #orders = 0;
  #isLost = false;

  constructor() {
    this.channel.port1.onmessage = ({ data }: MessageEvent<Reply | typeof NO_WORKER>) =>
      data === NO_WORKER ? this.lose() : this.#waiting.get(data.id)?.(data);
  }

  /** Nothing when the worker is lost. */
  async render(order: PageOrder): Promise<RenderedPage | undefined> {
    if (this.#isLost) return undefined;
    const id = this.#orders++;
    this.load += order.body.size;
    const reply = await new Promise<Reply | undefined>((settle) => {
      this.#waiting.set(id, settle);
      this.channel.port1.postMessage({ id, order });
    });
    this.#waiting.delete(id);
    this.load -= order.body.size;
    if (reply && 'error' in reply) throw new Error(reply.error);
    return reply?.page;
  }

  lose(): void {
    this.#isLost = true;
    this.channel.port1.close();
    for (const settle of this.#waiting.values()) settle();
  }
}

/** Renders an export's pages on every core, where there are enough of them and workers start. */
export function openPageRenderer(context: ExportContext): PageRenderer {
  const { db, captures, signal, startWorkers } = context;
  const here = async (order: PageOrder): Promise<RenderedPage> => {
    signal.throwIfAborted();
    return renderPage(db, order);
  };
  const bytes = captures.reduce((sum, { kind, size }) => sum + (kind === 'page' ? size : 0), 0);
  if (bytes < WORTH_WORKERS) return { bytesAhead: 0, render: here, close: async () => {} };

  const length = Math.min(navigator.hardwareConcurrency, MOST_WORKERS);
  const workers = Array.from({ length }, () => new PageWorker());
  const loseAll = (): void => {
    for (const worker of workers) worker.lose();
  };
  signal.addEventListener('abort', loseAll);
  // The export begins meanwhile, and its orders wait in the channels.
  const started = startWorkers(workers.map(({ channel }) => channel.port2)).catch(loseAll);
  return {
    bytesAhead: BYTES_FOR_A_WORKER * length,
    async render(order) {
      const idlest = workers.reduce((a, b) => (b.load < a.load ? b : a));
      return (await idlest.render(order)) ?? here(order);
    },
    async close() {
      loseAll();
      await (await started)?.();
    },
  };
}
