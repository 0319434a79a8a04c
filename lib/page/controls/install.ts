import { offeredByFrames } from '../own-frames';
import { CONTROLS_KEY, type ControlCalls } from './control';
import { watchControls } from './find';
import { prepareHold } from './hold';

const BEFORE_A_CLICK = 'pointerover mouseover mouseenter pointerdown mousedown pointerup mouseup';

const frameCalls = (): ControlCalls[] => offeredByFrames(CONTROLS_KEY);

function textOf(field: Element): string {
  return field instanceof HTMLTextAreaElement ? field.value : field.innerHTML;
}

function editableTexts(): Map<Element, string> {
  const fields = document.querySelectorAll(
    'textarea, [contenteditable=true], [contenteditable=""]',
  );
  return new Map(Array.from(fields, (field) => [field, textOf(field)]));
}

/** Scripted events, because a trusted click would let the page take the user's focus. */
function press(element: Element): void {
  element.scrollIntoView({ block: 'nearest', behavior: 'instant' });
  const init = {
    bubbles: true,
    cancelable: true,
    composed: true,
    view: window,
    pointerType: 'mouse',
  };
  for (const type of [...BEFORE_A_CLICK.split(' '), 'click']) {
    element.dispatchEvent(new PointerEvent(type, init));
  }
}

/** Runs in a crawled page's own world before its scripts, where its listeners can be seen. */
export function installControls(isExploring: boolean): void {
  if (CONTROLS_KEY in window) return;
  const find = watchControls();
  const hold = isExploring ? prepareHold() : undefined;

  const calls: ControlCalls = {
    list: () => [
      ...find().values(),
      ...frameCalls().flatMap((frame, index) =>
        frame.list().map((it) => ({ ...it, signature: `${index}>${it.signature}` })),
      ),
    ],
    click(signature) {
      const [, index, inner = ''] = /^(\d+)>(.*)/s.exec(signature) ?? [];
      if (index) return frameCalls()[Number(index)]?.click(inner) ?? false;
      const [element] = [...find()].find(([, control]) => control.signature === signature) ?? [];
      const before = editableTexts();
      if (element) press(element);
      if (hold)
        hold.attempts.hasEdited = [...before].some(([field, text]) => textOf(field) !== text);
      return element !== undefined;
    },
    hold: (allowed) =>
      frameCalls().reduce((sum, frame) => sum + frame.hold(allowed), hold?.begin(allowed) ?? 0),
    takeAttempts() {
      const all = [hold?.attempts, ...frameCalls().map((frame) => frame.takeAttempts())];
      const hasEdited = all.some((it) => it?.hasEdited);
      if (hold) hold.attempts.hasEdited = false;
      return {
        hasEdited,
        opened: all.flatMap((it) => it?.opened.splice(0) ?? []),
        messaged: [...new Set(all.flatMap((it) => it?.messaged.splice(0) ?? []))],
      };
    },
  };
  Object.defineProperty(window, CONTROLS_KEY, { value: calls });
}
