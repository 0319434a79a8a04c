import type { Database } from '../../store/database';
import type { ExportContext } from '../format';
import { type PageOrder, type RenderedPage, renderPage } from './render-page';

/** With fewer bytes of pages, starting workers takes longer than they save. */
const WORTH_WORKERS = 4 * 1024 * 1024;
const MOST_WORKERS = 4;

type Reply = { id: number } & ({ page: RenderedPage } | { error: string });

export interface PageRenderer {
  /** How far to read ahead to keep it busy. */
  batchesAhead: number;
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
  readonly #waiting = new Map<number, (reply: Reply) => void>();
  #orders = 0;

  constructor(private readonly signal: AbortSignal) {
    this.channel.port1.onmessage = ({ data }: MessageEvent<Reply>) =>
      this.#waiting.get(data.id)?.(data);
    signal.addEventListener('abort', () => {
      for (const [id, settle] of this.#waiting) settle({ id, error: 'It was cancelled.' });
    });
  }

  async render(order: PageOrder): Promise<RenderedPage> {
    this.signal.throwIfAborted();
    const id = this.#orders++;
    this.load += order.body.size;
    const reply = await new Promise<Reply>((settle) => {
      this.#waiting.set(id, settle);
      this.channel.port1.postMessage({ id, order });
    });
    this.#waiting.delete(id);
    this.load -= order.body.size;
    if ('error' in reply) throw new Error(reply.error);
    return reply.page;
  }
}

/** Renders an export's pages on every core, where there are enough of them. */
export function openPageRenderer(context: ExportContext): PageRenderer {
  const { db, captures, signal, startWorkers } = context;
  const bytes = captures.reduce((sum, { kind, size }) => sum + (kind === 'page' ? size : 0), 0);
  if (bytes < WORTH_WORKERS) {
    return { batchesAhead: 1, render: (order) => renderPage(db, order), close: async () => {} };
  }
  const length = Math.min(navigator.hardwareConcurrency, MOST_WORKERS);
  const workers = Array.from({ length }, () => new PageWorker(signal));
  // The export begins meanwhile. If they do not start, `close` fails it.
  const started = startWorkers(workers.map(({ channel }) => channel.port2));
  started.catch(() => {});
  return {
    batchesAhead: 3 * length,
    render: (order) =>
      started.then(() => workers.reduce((a, b) => (b.load < a.load ? b : a)).render(order)),
    async close() {
      for (const { channel } of workers) channel.port1.close();
      await (await started)();
    },
  };
}
