import { platform } from '#platform/page';
import { PROMPT_HOST, type Root, shadowRootOf } from '../roots';
import { animatedLooks } from './animations';
import { writeAttributes } from './attributes';
import type { CaptureState } from './capture-state';
import { PLACEHOLDER } from './document-writer';
import * as dom from './dom';
import { escapeRawText, escapeText } from './escape';
import { emptyChoice } from './fields';
import { openInside, type Repair, repairOf, textRepair } from './nesting';
import { scrollPosition } from './scroll-position';
import { StartTag } from './start-tag';
import { writeAdoptedSheets, writeStyle } from './styles';

// Reading a global goes through the window, which costs as much as the rest of the work on a node.
const { HTMLElement, SVGElement } = globalThis;
const { ELEMENT_NODE, COMMENT_NODE, PROCESSING_INSTRUCTION_NODE } = Node;

const setOf = (list: string): Set<string> => new Set(list.split(' '));

const VOID = setOf(
  'area base br col embed frame hr img input keygen link meta param source track wbr',
);
const RAW_TEXT = setOf('script noscript iframe noembed noframes xmp');
/** Not shown where scripts run, and not wanted where they do not. */
const INERT = setOf('script noscript template noembed noframes');
const IN_HEAD = setOf('base link meta noscript script style template title');
const DROPS_NEWLINE = setOf('pre textarea listing');
const HOLDS_HTML = setOf('foreignobject desc title');

/** Reading computed styles is slow, and a page can misplace thousands of elements. */
const MOST_PINNED = 300;

/** An element or shadow root whose children are being written. */
interface Level {
  next: Node | null;
  tag: string;
  /** Inside SVG, where the parser allows no HTML. */
  foreign: boolean;
  open: number;
  pinned: boolean;
  end: string;
  /** Goes before `end`, in the offline layout. */
  marker?: string;
  shadow?: ShadowRoot | null;
  after?: (() => void) | undefined;
}

/** Serialises a document, reading it only. It keeps its own stack, as a DOM can be very deep. */
export class Walk {
  private readonly levels: Level[] = [];
  private pinsLeft = MOST_PINNED;
  /** Reading a scroll position needs a layout, which a hidden tab would do just for that. */
  private readonly isLaidOut = !document.hidden;

  constructor(private readonly state: CaptureState) {}

  run(root: Element): void {
    const { out } = this.state;
    this.noteAnimations(document);
    this.element(root, { next: null, tag: '', foreign: false, open: 0, pinned: false, end: '' });
    for (let level = this.levels.at(-1); level; level = this.levels.at(-1)) {
      const node = level.next;
      if (!node) {
        this.levels.pop();
        if (level.marker) out.swap('', level.marker);
        out.write(level.end);
        level.after?.();
        continue;
      }
      level.next = dom.nextSibling(node);
      const type = dom.nodeType(node);
      if (type === ELEMENT_NODE) this.element(node as Element, level);
      else if (type === COMMENT_NODE) this.comment((node as Comment).data);
      else if (type !== PROCESSING_INSTRUCTION_NODE) this.text((node as Text).data, level.tag);
    }
  }

  private comment(text: string): void {
    this.state.out.write(`<!--${text.replace(/(^-?|--!?)>/g, '$1&gt;')}-->`);
  }

  private text(text: string, parent: string): void {
    const { out } = this.state;
    const repair = textRepair(parent, text);
    if (repair) out.swap('', repair.before);
    out.write(escapeText(text));
    if (repair) out.swap('', repair.after);
  }

  private element(element: Element, parent: Level): void {
    const { out } = this.state;
    const name = dom.localName(element);
    if (name === PROMPT_HOST) return;
    const tag = name.toLowerCase();
    let after: (() => void) | undefined;

    const neverShown =
      parent.tag === 'head' ? !IN_HEAD.has(tag) : parent.foreign && element instanceof HTMLElement;
    if (out.layouts === 'both' && (neverShown || INERT.has(tag))) {
      if (parent.tag !== 'head') out.swap('', PLACEHOLDER);
      out.layouts = 'raw';
      after = () => {
        out.layouts = 'both';
      };
    }
    const isBelowBody = parent.tag !== '' && parent.tag !== 'html';
    const repair =
      isBelowBody && !parent.foreign && out.layouts === 'both'
        ? repairOf(element, tag, parent.tag, parent.open)
        : undefined;
    if (repair) {
      out.swap('', repair.before);
      after = () => out.swap(repair.rename ? `</${name}>` : '', repairEnd(repair));
    }
    const pinned = parent.pinned || (repair !== undefined && this.mayPin(element));
    const mayScroll = this.isLaidOut && (dom.firstElementChild(element) || tag.includes('-'));
    const scrolled = mayScroll ? scrollPosition(element, tag) : undefined;
    if (scrolled?.style) this.state.addStyle(element, scrolled.style);

    const level = this.open(element, name, tag, pinned, repair);
    if (!level) {
      after?.();
      return;
    }
    level.open = openInside(parent.open, tag, repair);
    level.after = after;
    this.levels.push(level);
    if (level.shadow) this.shadowRoot(level.shadow);
    if (scrolled) (this.levels.at(-1) as Level).marker = scrolled.marker;
  }

  /** Writes the start tag, and the rest too unless there are children to walk. */
  private open(
    element: Element,
    name: string,
    tag: string,
    pinned: boolean,
    repair: Repair | undefined,
  ): Level | undefined {
    const { out } = this.state;
    if (tag === 'style' && 'sheet' in element) {
      writeStyle(new StartTag(this.state, element, tag), element as HTMLStyleElement);
      return undefined;
    }
    if (tag === 'use') {
      const href = dom.attribute(element, 'href') ?? dom.attribute(element, 'xlink:href');
      out.sprite(href ?? '', platform.stylesSprites);
    }
    const isHtml = element instanceof HTMLElement;
    if (repair?.rename) out.swap(`<${name}`, `<${repair.rename}`);
    else out.write(`<${name}`);
    const text = writeAttributes(this.state, element, tag, pinned || repair?.rename !== undefined);
    out.write('>');
    if (isHtml && VOID.has(tag)) return undefined;
    if (isHtml && tag === 'select') out.swap('', emptyChoice(element as HTMLSelectElement));

    const end = repair?.rename ? '' : `</${name}>`;
    if (isHtml && RAW_TEXT.has(tag)) {
      out.write(escapeRawText(dom.textContent(element) ?? '', tag) + end);
      return undefined;
    }
    if (isHtml && DROPS_NEWLINE.has(tag)) {
      if ((text ?? dom.firstChild(element)?.nodeValue)?.startsWith('\n')) out.write('\n');
    }
    const shadow = shadowRootOf(element, name);
    const content =
      isHtml && tag === 'template' ? (element as HTMLTemplateElement).content : element;
    // Most elements hold only text, which can be read without making an object for each node.
    if (text !== undefined || (!shadow && content === element && !dom.firstElementChild(element))) {
      this.text(text ?? dom.textContent(element) ?? '', tag);
      out.write(end);
      return undefined;
    }
    const foreign = !isHtml && element instanceof SVGElement && !HOLDS_HTML.has(tag);
    return { next: dom.firstChild(content), tag, foreign, open: 0, pinned, end, shadow };
  }

  private shadowRoot(root: ShadowRoot): void {
    const { out, roots } = this.state;
    roots.push(root);
    this.noteAnimations(root);
    out.write(`<template shadowrootmode="${root.mode}">`);
    const after = (): void => {
      writeAdoptedSheets(this.state, root);
      out.write('</template>');
    };
    const next = root.firstChild;
    this.levels.push({
      next,
      tag: '#root',
      foreign: false,
      open: 0,
      pinned: false,
      end: '',
      after,
    });
  }

  private noteAnimations(root: Root): void {
    for (const look of animatedLooks(root)) this.state.addStyle(...look);
  }

  /** A wrapper breaks selectors such as `p > div`, so the look of what it wraps is written out. */
  private mayPin(element: Element): boolean {
    if (this.pinsLeft === 0) return false;
    const count = dom.descendants(element).length + 1;
    const fits = count <= this.pinsLeft;
    this.pinsLeft = fits ? this.pinsLeft - count : 0;
    return fits;
  }
}

function repairEnd({ rename, after }: Repair): string {
  return rename ? `</${rename}>${after}` : after;
}
