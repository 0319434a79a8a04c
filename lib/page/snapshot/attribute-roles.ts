/** What the offline layout must do about an attribute. `inert` ones are left out of it. */
export type Role =
  ('link' | 'resource' | 'embedded' | 'stylesheet' | 'frame' | 'symbol') | ('css' | 'inert');

const HREF: Record<string, Role> = {
  a: 'link',
  area: 'link',
  use: 'symbol',
  image: 'resource',
  feimage: 'embedded',
  base: 'inert',
};

/** By attribute, then by element; `*` is any element. The DOM walk and the HTML reader share it. */
const TABLE: Record<string, Record<string, Role>> = {
  href: HREF,
  'xlink:href': HREF,
  src: {
    img: 'resource',
    input: 'resource',
    video: 'resource',
    audio: 'resource',
    source: 'resource',
    track: 'embedded',
    iframe: 'frame',
    frame: 'frame',
    embed: 'frame',
  },
  data: { object: 'frame' },
  poster: { video: 'resource' },
  background: Object.fromEntries(
    ['body', 'table', 'thead', 'tbody', 'tfoot', 'tr', 'td', 'th'].map((tag) => [tag, 'resource']),
  ),
  ...Object.fromEntries(
    'style fill stroke clip-path mask filter marker-start marker-mid marker-end'
      .split(' ')
      .map((name) => [name, { '*': 'css' as const }]),
  ),

  // The one source that was shown is written in their place.
  srcset: { img: 'inert', source: 'inert' },
  sizes: { img: 'inert' },
  srcdoc: { iframe: 'inert' },

  // These would keep a rewritten file from loading.
  integrity: { link: 'inert' },
  crossorigin: { '*': 'inert' },
  sandbox: { iframe: 'inert' },
  csp: { iframe: 'inert' },
  type: { object: 'inert', embed: 'inert' },
  charset: { meta: 'inert', link: 'inert' },

  // These would send a request, leave the page or impose the page's own policy.
  'http-equiv': { meta: 'inert' },
  imagesrcset: { link: 'inert' },
  ping: { a: 'inert', area: 'inert' },
  attributionsrc: { '*': 'inert' },
};

const ROLES = new Map(
  Object.entries(TABLE).map(([name, tags]) => [name, new Map(Object.entries(tags))]),
);

function linkRole(rel: string): Role {
  if (/(^|\s)stylesheet(\s|$)/i.test(rel)) return 'stylesheet';
  return /^\s*(shortcut\s+)?icon\s*$/i.test(rel) ? 'resource' : 'inert';
}

/** Names are in lower case. `rel` matters only to a link element. */
export function roleOf(tag: string, name: string, rel = ''): Role | undefined {
  const tags = ROLES.get(name);
  if (!tags) return name.length > 4 && name.startsWith('on') ? 'inert' : undefined;
  if (tag === 'link' && name === 'href') return linkRole(rel);
  return tags.get(tag) ?? tags.get('*');
}
