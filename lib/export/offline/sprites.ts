import { DomUtils, parseDocument } from 'htmlparser2';
import { escapeAttribute, escapeText } from '../../page/snapshot/escape';
import type { Reference } from '../../page/snapshot/format';
import { splitFragment } from '../../text/fragment';
import { plainUrl, type Resource } from './targets';

type SvgElement = ReturnType<typeof DomUtils.findAll>[number];

interface Sprite {
  root: SvgElement | undefined;
  byId: Map<string, SvgElement>;
  styles: SvgElement[];
}

/** Only these are copied: the HTML parser would read other names as HTML, and some would act. */
const DRAWING =
  /^(svg|symbol|defs|g|use|path|rect|circle|ellipse|line|polyline|polygon|text|tspan|textPath|image|style|stop|linearGradient|radialGradient|pattern|clipPath|mask|marker|filter|fe[A-Z]\w+)$/;

/** A site's pages share a few sprites, so the latest are kept parsed. */
const parsed = new Map<string, Sprite>();
const MOST_PARSED = 8;

function parseSprite({ bytes }: Resource): Sprite {
  const text = new TextDecoder().decode(bytes);
  let sprite = parsed.get(text);
  if (!sprite) {
    const all = DomUtils.findAll(() => true, parseDocument(text, { xmlMode: true }).children);
    const byId = new Map(all.map((element) => [element.attribs.id ?? '', element]));
    sprite = { root: all[0], byId, styles: all.filter(({ name }) => name === 'style') };
    if (parsed.size === MOST_PARSED) parsed.clear();
    parsed.set(text, sprite);
  }
  return sprite;
}

/** Copies drawings from SVG files into one document, under IDs that none of its own can have. */
export class Sprites {
  private readonly files = new Map<string, { sprite: Sprite; prefix: string }>();

  constructor(embedded: Map<string, Resource>, urls: string[]) {
    for (const [address] of urls.map(splitFragment)) {
      const resource = embedded.get(address);
      if (!resource || this.files.has(address)) continue;
      const prefix = `dragline-${this.files.size}-`;
      this.files.set(address, { sprite: parseSprite(resource), prefix });
    }
  }

  /** The fragment that points at the copy. */
  href(url: string): string {
    const [address, fragment] = splitFragment(url);
    return `#${this.files.get(address)?.prefix ?? ''}${plainUrl(fragment.slice(1))}`;
  }

  /** The drawing that a URL names, with the gradients, clips and shapes that it uses. */
  definitions({ url, isStyled }: Reference): string {
    const [address, fragment] = splitFragment(url);
    const file = this.files.get(address);
    if (!file) return '';
    const { sprite, prefix } = file;
    const first = fragment ? sprite.byId.get(fragment.slice(1)) : sprite.root;
    if (!first) return '';
    const wanted = new Set([first, ...sprite.styles]);

    const point = (id: string): string => {
      const target = sprite.byId.get(id);
      if (target) wanted.add(target);
      return `#${prefix}${id}`;
    };
    const repoint = (css: string): string =>
      css.replace(/(url\(\s*['"]?)#([^\s'")]+)/g, (_, start, id) => start + point(id));
    const copy = (element: SvgElement): string => {
      if (!DRAWING.test(element.name)) return '';
      const attributes = { ...element.attribs };
      if (element === first) attributes.id = fragment.slice(1);
      if (sprite.styles.length === 0 && !isStyled) {
        // The page's rules could not reach into the file, and must not repaint the copy.
        const { fill = 'inherit', stroke = 'inherit', style = '' } = attributes;
        attributes.style = `fill:${fill};stroke:${stroke};${style}`;
      }
      let markup = `<${element.name}`;
      for (const [name, value] of Object.entries(attributes)) {
        if (!/^(?!on)[\w:-]+$/i.test(name)) continue;
        const isLink = name.endsWith('href') && value.startsWith('#');
        const text =
          name === 'id' ? prefix + value : isLink ? point(value.slice(1)) : repoint(value);
        markup += ` ${name}="${escapeAttribute(text)}"`;
      }
      const children = element.children.map((child) =>
        'attribs' in child ? copy(child) : escapeText(repoint(DomUtils.textContent(child))),
      );
      return `${markup}>${children.join('')}</${element.name}>`;
    };

    let markup = '';
    for (const element of wanted) markup += copy(element);
    return `<defs>${markup}</defs>`;
  }
}
