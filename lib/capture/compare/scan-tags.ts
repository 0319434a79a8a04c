import { Parser } from 'htmlparser2';

const namesOf = (names: string) => new Set(names.split(/\s+/));

const VOID = namesOf('area base br col embed frame hr img input link meta param source track wbr');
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
  /<(?:\/?([a-z][^\s/>]*)[^>=]*(?:=\s*(?:"[^"]*"?|'[^']*'?|[^\s>]*)[^>=]*)*>?|!--(?:-?>|.*?(?:--!?>|$))|[!?/][^>]*>?)/gis;

export interface TagListener {
  /** `tag` is the start tag as it was written. */
  open(name: string, tag: string): void;
  /** With its character references still in it. */
  text(text: string): void;
  /** Comes once for each `open`, unless the markup ends first. */
  close(name: string): void;
}

/** Walks markup several times as fast as a parser, by not looking into attributes and text. */
export function scanTags(html: string, listener: TagListener): void {
  const markup = new RegExp(MARKUP);
  const open: string[] = [];
  const closeFrom = (depth: number) => {
    while (open.length > depth) listener.close(open.pop() as string);
  };
  let at = 0;
  for (let match = markup.exec(html); match; match = markup.exec(html)) {
    if (match.index > at) listener.text(html.slice(at, match.index));
    at = markup.lastIndex;
    const tag = match[0];
    const name = match[1]?.toLowerCase();
    if (!name) continue;
    if (tag[1] === '/') {
      const depth = open.lastIndexOf(name);
      if (depth >= 0) closeFrom(depth);
      continue;
    }
    while (ENDED_BY.get(open[open.length - 1] ?? '')?.has(name)) closeFrom(open.length - 1);
    open.push(name);
    listener.open(name, tag);
    const rawTextEnd = RAW_TEXT_ENDS.get(name);
    if (VOID.has(name) || (tag.endsWith('/>') && (open.includes('svg') || open.includes('math')))) {
      closeFrom(open.length - 1);
    } else if (rawTextEnd) {
      rawTextEnd.lastIndex = at;
      markup.lastIndex = rawTextEnd.exec(html)?.index ?? html.length;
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
