type AnyFunction = (...args: never[]) => unknown;

/** Replaces a built-in with a proxy, which keeps the name, length and native look of the original. */
export function wrap<Owner, Name extends keyof Owner>(
  owner: Owner,
  name: Name,
  call: (original: (...args: unknown[]) => unknown, args: unknown[], self: unknown) => unknown,
): void {
  if (typeof owner[name] !== 'function') return;
  owner[name] = new Proxy(owner[name] as AnyFunction, {
    apply: (original, self, args) =>
      call((...given) => Reflect.apply(original, self, given), args, self),
  }) as Owner[Name];
}

type Constructor = new (...args: never[]) => unknown;

/** A stand-in for a built-in class that shows `note` each instance as it is made. */
export function noteInstances<Class extends Constructor>(
  original: Class,
  note: (instance: InstanceType<Class>, args: unknown[]) => void,
): Class {
  return new Proxy(original, {
    construct(_, args, target) {
      const instance = Reflect.construct(original, args, target);
      note(instance, args);
      return instance;
    },
  });
}
