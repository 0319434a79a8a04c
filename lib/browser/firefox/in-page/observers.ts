import { wrap } from '../../../page/probe/wrap';

type Name = 'IntersectionObserver' | 'ResizeObserver';
type Entry = { target: Element };

interface Watch {
  callback(entries: Entry[], observer: object): void;
  /** Each target, with the state that the page was last told of. */
  targets: Map<Element, string | undefined>;
}

export interface Measure<Observer, Measured extends Entry> {
  entryFor(target: Element, observer: Observer): Measured;
  /** An entry is news when this differs from the one before. */
  stateOf(entry: Measured, observer: Observer): string;
}

/**
 * Works out a kind of observer's entries beside the browser. Whichever of the two sees a change
 * first reports it. Returns what measures now, and gives the callbacks to run.
 */
export function shadowObservers<Observer extends object, Measured extends Entry>(
  name: Name,
  { entryFor, stateOf }: Measure<Observer, Measured>,
): () => (() => void)[] {
  const watches = new WeakMap<object, Watch>();
  const active = new Set<Observer>();

  function report(observer: Observer, entries: Measured[]): void {
    const { targets, callback } = watches.get(observer) as Watch;
    const news = entries.filter((entry) => {
      const state = stateOf(entry, observer);
      if (!targets.has(entry.target) || targets.get(entry.target) === state) return false;
      targets.set(entry.target, state);
      return true;
    });
    if (news.length > 0) callback.call(observer, news, observer);
  }

  const { prototype } = window[name] as { prototype: ResizeObserver };
  window[name] = new Proxy(window[name], {
    construct(original, [callback, ...rest], target) {
      const relay = (entries: Measured[]): void => report(observer, entries);
      const observer = Reflect.construct(
        original,
        [callback && relay, ...rest],
        target,
      ) as Observer;
      watches.set(observer, { callback, targets: new Map() });
      return observer;
    },
  }) as never;
  for (const method of ['observe', 'unobserve', 'disconnect'] as const) {
    wrap(prototype, method, (original, args, self) => {
      original(...args);
      const targets = watches.get(self as Observer)?.targets;
      const target = args[0] as Element;
      if (method === 'disconnect') targets?.clear();
      else if (method === 'unobserve') targets?.delete(target);
      else targets?.set(target, targets.get(target));
      if (targets?.size) active.add(self as Observer);
      else active.delete(self as Observer);
    });
  }

  return () =>
    [...active].map((observer) => {
      const targets = [...(watches.get(observer)?.targets.keys() ?? [])];
      const entries = targets.map((target) => entryFor(target, observer));
      return () => report(observer, entries);
    });
}
