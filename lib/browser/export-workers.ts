/** Starts a worker for each port, which answers on it. Resolves to a way to end them. */
export type StartWorkers = (ports: MessagePort[]) => Promise<() => unknown>;

/** Only a document can do this. */
export function startExportWorker(port: MessagePort): Worker {
  const worker = new Worker('/export-worker.js');
  worker.postMessage(null, [port]);
  return worker;
}
