/** What a watcher is told of the user's doings. Each comes before the page's own handlers run. */
export interface Listener {
  /** A press that may replace what is shown. Moving between a form's fields is not one. */
  beforeAction(isLink: boolean): void;
  action(path: EventTarget[]): void;
  typed(field: Element): void;
  selected(): void;
  scrolled(): void;
  hovered(): void;
  routed(): void;
  loaded(): void;
  /** `isByScript`: the page sends itself elsewhere, and no press or browser control does. */
  leaving(isByScript: boolean): void;
  gone(): void;
}

const CHOICE = /^(checkbox|radio|select-one|select-multiple|range|color|file|date|time)$/;
const ACTING_KEY = /^(Enter|Escape| |Arrow(Left|Right|Up|Down)|F\d+)$/;

function isTextField(target: EventTarget | undefined): boolean {
  if (!(target instanceof HTMLElement)) return false;
  const { type = '' } = target as HTMLInputElement;
  const isInput = target.localName === 'input' && !/^(submit|button|image|reset)$/.test(type);
  return (
    target.isContentEditable || target.localName === 'textarea' || (isInput && !CHOICE.test(type))
  );
}

/** Listens until `signal` aborts. `document.open` removes a window's listeners, so this is repeatable. */
export function listen(listener: Listener, signal: AbortSignal): void {
  const on = <E extends Event>(
    target: EventTarget | undefined,
    types: string,
    handle: (event: E) => void,
  ) => {
    for (const type of types.split(' ')) {
      target?.addEventListener(type, handle as EventListener, {
        capture: true,
        passive: true,
        signal,
      });
    }
  };
  const act = (event: Event, isFirst: boolean): void => {
    const path = event.composedPath();
    const isIntoField = event.type !== 'keydown' && isTextField(path[0]);
    if (isFirst && !isIntoField)
      listener.beforeAction(path.some((it) => it instanceof HTMLAnchorElement));
    listener.action(path);
  };
  let isByScript = false;

  on(window, 'pointerdown submit', (event) => act(event, true));
  // A click by keyboard or assistive technology has no press before it.
  on<MouseEvent>(window, 'click dblclick drop', (event) => act(event, event.detail === 0));
  on<KeyboardEvent>(window, 'keydown', (event) => {
    const isTyping = isTextField(event.composedPath()[0]) && !/^(Enter|Escape)$/.test(event.key);
    if (ACTING_KEY.test(event.key) && !isTyping && !event.repeat)
      act(event, !/^Arrow/.test(event.key));
  });
  on(window, 'input', (event) => {
    const path = event.composedPath();
    if (isTextField(path[0])) return listener.typed(path[0] as Element);
    listener.action(path);
    listener.selected();
  });
  on(window, 'scroll wheel', () => listener.scrolled());
  on(window, 'pointerover focusin', () => listener.hovered());
  on(window, 'hashchange popstate', () => listener.routed());
  on(window, 'load', () => listener.loaded());
  on(window, 'beforeunload', () => listener.leaving(isByScript));
  on(window, 'pagehide', () => {
    listener.leaving(isByScript);
    listener.gone();
  });

  on(window.navigation, 'currententrychange', () => listener.routed());
  on<NavigateEvent>(
    window.navigation,
    'navigate',
    ({ navigationType, userInitiated, destination }) => {
      isByScript = !userInitiated && !destination.sameDocument && navigationType !== 'traverse';
      if (navigationType === 'traverse') listener.leaving(false);
    },
  );
}
