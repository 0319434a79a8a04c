import {
  attribute,
  firstChild,
  localName,
  nextElementSibling,
  previousElementSibling,
} from './dom';

/**
 * Scripts can nest elements in ways that the HTML parser would take apart. This follows the few
 * parser rules that do so, and says how the offline layout keeps each such element in its place.
 */
export interface Repair {
  /** Boxless wrappers, as markup. */
  before: string;
  after: string;
  /** Written under this name instead. */
  rename?: string;
}

const words = (list: string): string[] => list.split(' ');

/** Bits for the open elements that a start tag would close. */
const [P, A, BUTTON, NOBR, LI, DD, FORM] = [1, 2, 4, 8, 16, 32, 64];
const OPENS = new Map(
  Object.entries({ p: P, a: A, button: BUTTON, nobr: NOBR, li: LI, dd: DD, dt: DD, form: FORM }),
);
const BLOCKS = words(
  'address article aside blockquote center dd details dialog dir div dl dt fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr li listing main menu nav ol p pre search section summary table ul xmp',
);
const CLOSES = new Map(OPENS);
for (const tag of BLOCKS) CLOSES.set(tag, (CLOSES.get(tag) ?? 0) | P);

/** The open elements that the parser no longer looks for inside each of these. */
const SHIELDS = new Map([['button', P | LI | DD]]);
for (const tag of BLOCKS) if (!/^(address|div|p|dialog)$/.test(tag)) SHIELDS.set(tag, LI | DD);
for (const tag of words('applet caption marquee object td th')) SHIELDS.set(tag, ~FORM);

const HEADINGS = new Set(words('h1 h2 h3 h4 h5 h6'));
const ONE_OF_A_KIND = new Set(words('html head body image plaintext'));

/** How far into a table each part belongs, and how far in its children are. */
const TABLE_LEVELS = words('table tbody tr td');
const LEVEL = new Map(
  Object.entries({ caption: 1, colgroup: 1, thead: 1, tbody: 1, tfoot: 1, tr: 2, td: 3, th: 3 }),
);
const LEVEL_INSIDE = new Map(Object.entries({ table: 1, thead: 2, tbody: 2, tfoot: 2, tr: 3 }));
const ALLOWED_IN_TABLES = new Set(words('script style template col'));

function wrappers(tags: string[]): Repair {
  const after = tags.reduce((markup, tag) => `</${tag}>${markup}`, '');
  const style = 'all:unset!important;display:contents!important';
  return { before: tags.map((tag) => `<${tag} style="${style}">`).join(''), after };
}

/** Browsers no longer run applets, but the parser still lets nothing inside one close anything outside. */
const BARRIER = wrappers(['applet']);

function tableRepair(inside: number, level: number): Repair {
  if (level > inside) return wrappers(TABLE_LEVELS.slice(inside, level));
  return wrappers([...TABLE_LEVELS.slice(inside), ...TABLE_LEVELS.slice(0, level)]);
}

/** The open elements inside `tag`, given those around it. */
export function openInside(open: number, tag: string, repair: Repair | undefined): number {
  return (open & (repair ? FORM : -1) & ~(SHIELDS.get(tag) ?? 0)) | (OPENS.get(tag) ?? 0);
}

export function textRepair(parent: string, text: string): Repair | undefined {
  const inside = LEVEL_INSIDE.get(parent);
  return inside && /[^\t\n\f\r ]/.test(text) ? tableRepair(inside, 0) : undefined;
}

function staysInTable(element: Element, tag: string): boolean {
  if (tag === 'input') return attribute(element, 'type')?.toLowerCase() === 'hidden';
  return tag === 'form' ? !firstChild(element) : ALLOWED_IN_TABLES.has(tag);
}

/** For an HTML element below the body. */
export function repairOf(
  element: Element,
  tag: string,
  parent: string,
  open: number,
): Repair | undefined {
  const inside = LEVEL_INSIDE.get(parent) ?? 0;
  const level = LEVEL.get(tag) ?? 0;
  if (inside !== level && !staysInTable(element, tag)) {
    const { before, after } = tableRepair(inside, level);
    // Rows share their wrappers, or they would all be first children and their cells not line up.
    const joins = (sibling: Element | null): boolean =>
      level > 0 && sibling !== null && LEVEL.get(localName(sibling)) === level;
    const barrier = inside === 0 && open & P ? BARRIER : { before: '', after: '' };
    return {
      before: joins(previousElementSibling(element)) ? '' : barrier.before + before,
      after: joins(nextElementSibling(element)) ? '' : after + barrier.after,
    };
  }
  const clash = open & (CLOSES.get(tag) ?? 0);
  if (clash & FORM || ONE_OF_A_KIND.has(tag)) {
    return { before: '', after: '', rename: `dragline-${tag}` };
  }
  return clash || (HEADINGS.has(parent) && HEADINGS.has(tag)) ? BARRIER : undefined;
}
