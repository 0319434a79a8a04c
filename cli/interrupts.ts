import { EXIT } from './failure';

/** npm passes on the Ctrl-C that the terminal has also sent, so one press can arrive twice. */
const ECHO_MS = 500;

/** The first Ctrl-C aborts the signal, asking for an orderly end. Another ends the process. */
export function watchInterrupts(): AbortSignal {
  const controller = new AbortController();
  let firstAt: number | undefined;
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.on(name, () => {
      firstAt ??= Date.now();
      if (Date.now() - firstAt > ECHO_MS) process.exit(EXIT.interrupted);
      controller.abort();
    });
  }
  return controller.signal;
}
