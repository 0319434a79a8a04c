import type { TargetedKeyboardEvent } from 'preact';

/** Moves the focus among a container's buttons, as tab lists and menus do. Returns where it went. */
export function moveFocusByArrow(
  event: TargetedKeyboardEvent<HTMLElement>,
  previous: string,
  next: string,
): HTMLElement | undefined {
  const buttons = [...event.currentTarget.querySelectorAll('button')];
  const from = buttons.indexOf(event.target as HTMLButtonElement);
  const to = { [previous]: from - 1, [next]: from + 1, Home: 0, End: -1 }[event.key];
  if (to === undefined) return undefined;
  event.preventDefault();
  const button = buttons.at(to % buttons.length);
  button?.focus();
  return button;
}
