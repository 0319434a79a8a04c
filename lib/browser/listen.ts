interface Heard<Rest extends unknown[], Listener> {
  addListener(listener: Listener, ...rest: Rest): void;
  removeListener(listener: Listener): void;
}

/** Listens to an extension event until the signal aborts. */
export function listen<Listener, Rest extends unknown[]>(
  until: AbortSignal,
  event: Heard<Rest, Listener>,
  listener: NoInfer<Listener>,
  ...rest: NoInfer<Rest>
): void {
  event.addListener(listener, ...rest);
  until.addEventListener('abort', () => event.removeListener(listener));
}
