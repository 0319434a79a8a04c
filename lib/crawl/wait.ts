/** Settles as `work` does, or rejects with the signal's reason as soon as that aborts. */
export function orAbort<Result>(work: Promise<Result>, signal: AbortSignal): Promise<Result> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener('abort', abort);
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}

export function sleep(ms: number, signal: AbortSignal): Promise<void> {
  let timer: ReturnType<typeof setTimeout>;
  const slept = new Promise<void>((resolve) => {
    timer = setTimeout(resolve, ms);
  });
  return orAbort(slept, signal).finally(() => clearTimeout(timer));
}

/** The function runs each step that it is given once the earlier ones have settled. */
export function takingTurns(): <Result>(step: () => Promise<Result>) => Promise<Result> {
  let turn: Promise<unknown> = Promise.resolve();
  return (step) => {
    const result = turn.then(step);
    turn = result.catch(() => {});
    return result;
  };
}
