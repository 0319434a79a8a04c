import type { PageReading } from '../../capture/reading';

/** Real trees repeat their layout too, so this many repeating pages are taken before the cut. */
const MOST_ECHOES = 60;
const MOST_REPEATS = 3;

interface Folder {
  /** Its page's links to places below it, relative to it. */
  links: string;
  /** How many folders above it have the same links. */
  generation: number;
  family: { echoes: number };
}

function* foldersAbove(url: string): Generator<string> {
  const path = url.replace(/\?.*/s, '');
  const root = path.indexOf('/', 8);
  for (let end = path.lastIndexOf('/'); end >= root; end = path.lastIndexOf('/', end - 1)) {
    yield path.slice(0, end + 1);
  }
}

/** The same names follow each other again and again, as in /a/b/a/b/a/b/a/b. */
export function repeatsItself(url: string): boolean {
  const names = url.split(/[/?&=]|%(?:25)*(?:2F|3F|26|3D)/i).filter((name) => /\D/.test(name));
  for (let period = 1; period * MOST_REPEATS < names.length; period++) {
    let run = 0;
    for (let at = period; at < names.length; at++) {
      run = names[at] === names[at - period] ? run + 1 : 0;
      if (run >= period * MOST_REPEATS) return true;
    }
  }
  return false;
}

/** Finds a server that answers every path with the same relative links, each leading deeper. */
export class Echoes {
  private readonly folders = new Map<string, Folder>();

  check(url: string): boolean {
    for (const path of foldersAbove(url)) {
      const folder = this.folders.get(path);
      if (folder && folder.generation >= 2 && folder.family.echoes > MOST_ECHOES) return true;
    }
    return false;
  }

  observe(url: string, reading: PageReading): void {
    const [path = '', ...above] = foldersAbove(url);
    const links = reading.links
      .filter((link) => link.url.startsWith(path) && link.url.includes('/', path.length))
      .map((link) => link.url.slice(path.length))
      .join(' ');
    if (!links) return;
    const parent = above.map((it) => this.folders.get(it)).find((it) => it?.links === links);
    const family = parent?.family ?? { echoes: 0 };
    family.echoes += 1;
    if (parent || !this.folders.has(path)) {
      this.folders.set(path, { links, generation: parent ? parent.generation + 1 : 0, family });
    }
  }
}
