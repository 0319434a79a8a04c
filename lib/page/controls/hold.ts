import { noteInstances, wrap } from '../probe/wrap';
import type { Attempts } from './control';

const LEAVING = ['beforeunload', 'pagehide', 'unload', 'visibilitychange'];

export interface Hold {
  begin(allowedSockets: string[]): number;
  attempts: Attempts;
}

type Method = [owner: object | undefined, name: string];

function prototypeOf(name: string): object | undefined {
  return (window as unknown as Record<string, { prototype: object } | undefined>)[name]?.prototype;
}

function intercept([owner, name]: Method, call: Parameters<typeof wrap>[2]): void {
  if (owner) wrap(owner as Record<string, unknown>, name, call);
}

/** `storage.name = value` and `delete storage.name` go round the methods. */
const WITHOUT_PROPERTY_WRITES: ProxyHandler<Storage> = {
  get: (storage, name: string) =>
    typeof storage[name] === 'function' ? storage[name].bind(storage) : storage[name],
  set: () => true,
  deleteProperty: () => true,
};

/** A sign-in or a draft that the page keeps in the browser is shared with the user's own tabs. */
function holdStoredData(ownStorage: () => Storage): void {
  const pretend = (): Promise<undefined> => Promise.resolve(undefined);
  for (const name of ['removeItem', 'clear']) intercept([Storage.prototype, name], () => undefined);
  intercept([Storage.prototype, 'setItem'], (original, args, self) =>
    self === sessionStorage ? original(...args) : undefined,
  );
  Reflect.defineProperty(window, 'localStorage', {
    get: () => new Proxy(ownStorage(), WITHOUT_PROPERTY_WRITES),
  });
  Object.defineProperty(Document.prototype, 'cookie', { set() {} });
  for (const name of ['set', 'delete']) intercept([prototypeOf('CookieStore'), name], pretend);
  intercept([IDBFactory.prototype, 'deleteDatabase'], (original) => original(' '));
  intercept([IDBDatabase.prototype, 'transaction'], (original, [stores]) => original(stores));
  intercept([prototypeOf('SyncManager'), 'register'], pretend);
  intercept([prototypeOf('BackgroundFetchManager'), 'fetch'], pretend);
  intercept([prototypeOf('Clipboard'), 'writeText'], pretend);
  intercept([window, 'fetchLater'], () => ({ activated: false }));
}

/** A new window would be outside the tab whose requests are blocked. */
function holdWindows({ opened }: Attempts): void {
  const stayHere = (element: unknown): void => {
    if (!(element instanceof HTMLAnchorElement || element instanceof HTMLFormElement)) return;
    const target = Element.prototype.getAttribute.call(element, 'target') ?? '';
    const isFrame = (frames as unknown as Record<string, Window>)[target]?.window;
    if (!isFrame) Element.prototype.setAttribute.call(element, 'target', '_self');
  };
  for (const type of ['click', 'submit']) {
    window.addEventListener(type, (event) => event.composedPath().forEach(stayHere), true);
  }
  const senders: Method[] = [
    [HTMLFormElement.prototype, 'submit'],
    [HTMLElement.prototype, 'click'],
  ];
  for (const method of senders) {
    intercept(method, (original, args, self) => {
      stayHere(self);
      return original(...args);
    });
  }
  intercept([window, 'open'], (_, [url]) => {
    if (url) opened.push(URL.parse(String(url), document.baseURI)?.href ?? '');
    return null;
  });
  for (const name of ['alert', 'confirm', 'prompt']) intercept([window, name], () => null);
}

/**
 * Stops, once begun, the writes that blocking a tab's requests cannot. Senders are wrapped before
 * the page's scripts run, since those may keep a reference to the original.
 */
export function prepareHold(): Hold {
  const attempts: Attempts = { opened: [], messaged: [], hasEdited: false };
  const sockets = new Set<WebSocket>();
  const sharedPorts = new WeakSet<object>();
  // A getter, because reading it throws in a sandboxed frame.
  const ownStorage = Object.getOwnPropertyDescriptor(window, 'localStorage')?.get?.bind(window);
  let allowed: string[] | undefined;

  const holdMessages = (method: Method, urlOf: (sender: never) => string | undefined): void =>
    intercept(method, (original, args, sender) => {
      const url = allowed && urlOf(sender as never);
      if (url === undefined || allowed?.includes(url)) return original(...args);
      if (url) attempts.messaged.push(url);
    });
  holdMessages([WebSocket.prototype, 'send'], (socket: WebSocket) => socket.url);
  holdMessages([prototypeOf('ServiceWorker'), 'postMessage'], (it: ServiceWorker) => it.scriptURL);
  holdMessages([MessagePort.prototype, 'postMessage'], (it) =>
    sharedPorts.has(it) ? '' : undefined,
  );
  holdMessages([BroadcastChannel.prototype, 'postMessage'], () => '');
  holdMessages([prototypeOf('RTCDataChannel'), 'send'], () => '');

  for (const name of ['WebSocket', 'SharedWorker'] as const) {
    window[name] = noteInstances(window[name], (made) => {
      if ('port' in made) sharedPorts.add(made.port);
      else sockets.add(made);
    }) as never;
  }
  // What a page sends as it is left, such as a draft, would go out after the block is lifted.
  const silence = (event: Event): unknown => allowed && event.stopImmediatePropagation();
  for (const type of LEAVING) window.addEventListener(type, silence, true);

  return {
    attempts,
    begin(allowedSockets) {
      if (!allowed) {
        holdStoredData(ownStorage as () => Storage);
        holdWindows(attempts);
      }
      allowed = allowedSockets;
      return [...sockets].filter(({ readyState }) => readyState !== WebSocket.CLOSED).length;
    },
  };
}
