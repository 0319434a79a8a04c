/** Starts a worker for each port, which answers on it. Resolves to a way to end them. */
export type StartWorkers = (ports: MessagePort[]) => Promise<() => unknown>;

/** What a port says when its worker did not load. */
export const NO_WORKER = 'no-worker';

/** Only a document can do this. */
export function startExportWorker(port: MessagePort): Worker {
  const worker = new Worker('/export-worker.js');
  worker.onerror = () => port.postMessage(NO_WORKER);
  // It says when it has loaded, and only then gets the port.
  worker.onmessage = () => worker.postMessage(null, [port]);
  return worker;
}
