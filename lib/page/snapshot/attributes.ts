import { SCRIPTED_STATES, stateMark, UNDEFINED_MARK } from '../../css/cuts';
import type { CaptureState } from './capture-state';
import * as dom from './dom';
import { describeInput, describeOption, withholdSecret } from './fields';
import { pinnedLook, topLayerLook } from './look';
import {
  describeCanvas,
  describeFrame,
  describeImage,
  describeSource,
  describeVideo,
} from './media';
import { StartTag } from './start-tag';
import { describeLink } from './styles';

/** Markup cannot assign a slot as a script does, so the slot and its elements get a common name. */
function describeSlot(tag: StartTag, slot: HTMLSlotElement): void {
  const root = slot.getRootNode();
  if (!(root instanceof ShadowRoot) || root.slotAssignment !== 'manual') return;
  const { slotNames } = tag.state;
  const hasText = slot.assignedNodes().some((node) => node instanceof Text);
  const name = hasText ? '' : `dragline-${slotNames.size}`;
  for (const element of [slot, ...slot.assignedElements()]) slotNames.set(element, name);
  tag.override('name', name);
}

/** The HTML elements whose state is not all in their attributes. */
const DESCRIBERS = new Map<string, (tag: StartTag, element: never) => void>(
  Object.entries({
    input: describeInput,
    option: describeOption,
    img: describeImage,
    canvas: describeCanvas,
    video: describeVideo,
    source: describeSource,
    iframe: describeFrame,
    frame: describeFrame,
    object: describeFrame,
    embed: describeFrame,
    link: describeLink,
    slot: describeSlot,
  }),
);

/** Writes an element's attributes as they stand now, and returns the text of a textarea. */
export function writeAttributes(
  state: CaptureState,
  element: Element,
  tag: string,
  pinned: boolean,
): string | undefined {
  const { out, slotNames, addedStyles } = state;
  const names = dom.attributeNames(element);
  const describe = DESCRIBERS.get(tag);
  const slot = slotNames.size > 0 ? slotNames.get(element) : undefined;
  const added = addedStyles.size > 0 ? addedStyles.get(element) : undefined;
  const mayBeOnTop = tag === 'dialog' || names.includes('popover');
  // An attribute that gave no declarations may have been refused by the page's own policy.
  const isRefused = names.includes('style') && (element as HTMLElement).style?.length === 0;
  if (tag.includes('-') && !dom.matches(element, ':defined')) out.swap('', ` ${UNDEFINED_MARK}`);

  if (
    !(
      describe ||
      pinned ||
      added ||
      mayBeOnTop ||
      isRefused ||
      slot !== undefined ||
      tag === 'textarea'
    )
  ) {
    for (const name of names) out.attribute(tag, name, dom.attribute(element, name) ?? '');
    return undefined;
  }
  const start = new StartTag(state, element, tag);
  if (element instanceof HTMLElement) describe?.(start, element as never);
  if (isRefused) start.rawOnly.add('style');
  if (slot !== undefined && tag !== 'slot') start.override('slot', slot);
  if (pinned) start.addStyle(pinnedLook(element));
  if (mayBeOnTop) start.addStyle(topLayerLook(element));
  start.addStyle(added);
  for (const name of mayBeOnTop || tag === 'input' ? SCRIPTED_STATES : []) {
    if (dom.matches(element, `:${name}`)) start.override(stateMark(name), '');
  }
  const field = element instanceof HTMLTextAreaElement ? element : undefined;
  const text = field && (withholdSecret(start, field) ? '' : field.value);
  start.writeAttributes();
  return text;
}
