import { ADDED_MARK } from '../../css/cuts';
import * as dom from './dom';

export interface ScrollPosition {
  /** Goes at the end of the scroller's content. */
  marker: string;
  /** What the scroller needs for the marker to move with its content. */
  style?: string;
}

const isScrolled = (element: Element): boolean =>
  dom.scrollTop(element) !== 0 || dom.scrollLeft(element) !== 0;

/** The parser takes a template anywhere, also in a table, and it can be given a box. */
function markerAt(left: number, top: number, scroller: Element): string {
  const style = getComputedStyle(scroller);
  const [above = 0, before = 0, after = 0] = ['top', 'left', 'right'].map(
    (side) => Number.parseFloat(style.getPropertyValue(`scroll-padding-${side}`)) || 0,
  );
  const width = Math.max(1, scroller.clientWidth - before - after);
  const box = `left:${left + before}px;top:${top + above}px;width:${width}px;max-width:100%;height:1px`;
  return `<template ${ADDED_MARK} style="all:initial;display:block;position:absolute;${box};pointer-events:none;scroll-initial-target:nearest"></template>`;
}

/** The window's marker stands in the body, and is placed from there if that is positioned. */
function windowPosition(body: Element): ScrollPosition | undefined {
  if (scrollX === 0 && scrollY === 0) return undefined;
  const isStatic = getComputedStyle(body).position === 'static';
  const { left, top } = body.getBoundingClientRect();
  const [x, y] = isStatic ? [scrollX, scrollY] : [-left, -top];
  return { marker: markerAt(x, y, document.documentElement) };
}

/** No markup sets a scroll position, but a style can name an element for a scroller to start at. */
export function scrollPosition(element: Element, tag: string): ScrollPosition | undefined {
  if (tag === 'html') return undefined;
  if (tag === 'body' && (element === document.scrollingElement || !isScrolled(element))) {
    return windowPosition(element);
  }
  if (!isScrolled(element)) return undefined;
  const marker = markerAt(dom.scrollLeft(element), dom.scrollTop(element), element);
  const isStatic = getComputedStyle(element).position === 'static';
  return isStatic ? { marker, style: 'position:relative;inset:auto' } : { marker };
}
