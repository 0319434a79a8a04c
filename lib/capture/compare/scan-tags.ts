import { Parser } from 'htmlparser2';

const namesOf = (names: string) => new Set(names.split(/\s+/));

export const VOID = namesOf(
  'area base br col embed frame hr img input link meta param source track wbr',
);
const INLINE = namesOf(
  `a abbr b bdi bdo big cite code data del dfn em font i ins kbd label mark q s samp slot small span
  strike strong sub sup time tt u var wbr`,
);
const RAW_TEXT_ENDS = new Map(
  ['script', 'style', 'title', 'textarea', 'xmp', 'iframe', 'noembed', 'noframes'].map((name) => [
    name,
    new RegExp(`</${name}[\\s/>]|$`, 'gi'),
  ]),
);
/** The elements whose end tag may be left out, and the start tags that then end them. */
const ENDED_BY = new Map(
  Object.entries({
    p: `address article aside blockquote dd details div dl dt fieldset figcaption figure footer form
      h1 h2 h3 h4 h5 h6 header hr li main nav ol p pre section table td th tr ul`,
    li: 'li',
    dd: 'dd dt',
    dt: 'dd dt',
    option: 'option optgroup',
    optgroup: 'optgroup',
    rt: 'rt rp',
    rp: 'rt rp',
    td: 'td th tr tbody tfoot',
    th: 'td th tr tbody tfoot',
    tr: 'tr tbody tfoot',
    thead: 'tbody tfoot',
    tbody: 'tbody tfoot',
    head: 'body',
  }).map(([name, enders]) => [name, namesOf(enders)]),
);
/** A tag, a comment or a declaration. Each may be cut short, so no match is ever taken back. */
const MARKUP =
  /<(?:\/?[a-z][^\s/>]*[^>=]*(?:=\s*(?:"[^"]*"?|'[^']*'?|[^\s>]*)[^>=]*)*>?|!--(?:-?>|.*?(?:--!?>|$))|[!?/][^>]*>?)/isy;
const NAME = /[a-z][^\s/>]*/iy;
const [SPACE, SLASH, CLOSE] = [32, 47, 62];

/** What holds for every element of one name. */
export interface TagKind {
  name: string;
  isVoid: boolean;
  isInline: boolean;
  rawTextEnd?: RegExp;
  endedBy?: Set<string>;
}

export interface TagListener {
  /** `start` and `end` are those of the start tag. */
  open(kind: TagKind, start: number, end: number): void;
  /** With its character references still in it. */
  text(text: string): void;
  /** Comes once for each `open`, unless the markup ends first. */
  close(kind: TagKind): void;
}

/** Reads the names in one document. */
class TagKinds {
  readonly #byName = new Map<string, TagKind>();
  /** The latest name that began with each letter. It is mostly the next too, and needs no string. */
  readonly #latest: (TagKind | undefined)[] = new Array(128);

  constructor(private readonly html: string) {}

  at(start: number): TagKind | undefined {
    const { html } = this;
    const letter = html.charCodeAt(start);
    const latest = this.#latest[letter & 127];
    if (latest && html.startsWith(latest.name, start)) {
      const after = html.charCodeAt(start + latest.name.length);
      if (after === SPACE || after === CLOSE) return latest;
    }
    NAME.lastIndex = start;
    if (!NAME.test(html)) return undefined;
    const name = html.slice(start, NAME.lastIndex).toLowerCase();
    const kind = this.#byName.get(name) ?? this.#add(name);
    this.#latest[letter] = kind;
    return kind;
  }

  #add(name: string): TagKind {
    const kind = {
      name,
      isVoid: VOID.has(name),
      isInline: INLINE.has(name),
      rawTextEnd: RAW_TEXT_ENDS.get(name),
      endedBy: ENDED_BY.get(name),
    };
    this.#byName.set(name, kind);
    return kind;
  }
}

/** Walks markup several times as fast as a parser, by not looking into attributes and text. */
export function scanTags(html: string, listener: TagListener): void {
  const kinds = new TagKinds(html);
  const open: TagKind[] = [];
  const closeFrom = (depth: number) => {
    while (open.length > depth) listener.close(open.pop() as TagKind);
  };
  const isForeign = () => open.some(({ name }) => name === 'svg' || name === 'math');
  let at = 0;
  for (let start = html.indexOf('<'), next = 0; start >= 0; start = html.indexOf('<', next)) {
    const isEnd = html.charCodeAt(start + 1) === SLASH;
    const nameAt = start + (isEnd ? 2 : 1);
    const kind = kinds.at(nameAt);
    if (kind && html.charCodeAt(nameAt + kind.name.length) === CLOSE) {
      next = nameAt + kind.name.length + 1;
    } else {
      MARKUP.lastIndex = start;
      next = start + 1;
      if (!MARKUP.test(html)) continue;
      next = MARKUP.lastIndex;
    }
    if (start > at) listener.text(html.slice(at, start));
    at = next;
    if (!kind) continue;
    if (isEnd) {
      const depth = open.at(-1) === kind ? open.length - 1 : open.lastIndexOf(kind);
      if (depth >= 0) closeFrom(depth);
      continue;
    }
    while (open.at(-1)?.endedBy?.has(kind.name)) closeFrom(open.length - 1);
    open.push(kind);
    listener.open(kind, start, at);
    if (kind.isVoid || (html.startsWith('/>', at - 2) && isForeign())) {
      closeFrom(open.length - 1);
    } else if (kind.rawTextEnd) {
      kind.rawTextEnd.lastIndex = at;
      next = kind.rawTextEnd.exec(html)?.index ?? html.length;
    }
  }
  if (at < html.length) listener.text(html.slice(at));
}

export function attributesOf(tag: string): Record<string, string> {
  let found = {};
  new Parser({
    onopentag(_name, attributes) {
      found = attributes;
    },
  }).end(tag);
  return found;
}
