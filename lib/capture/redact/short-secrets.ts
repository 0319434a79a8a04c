import { type Finding, findingAt } from './finding';
import { isDistinctive } from './values';

const SHORTEST_TYPED = 3;
/** Attributes that a page needs in order to look right, whatever a password happens to be. */
const STRUCTURAL = /^(class|id|name|for|type|role|href|src|lang|rel|style|slot|part|width|height)$/;

/** Neither a word nor a number, such as `hunter2`, so no page holds it by chance. */
function isPeculiar(value: string): boolean {
  return /^\S{6,7}$/.test(value) && /\p{L}/u.test(value) && /[^\p{L}.'-]/u.test(value);
}

function* offsetsOf(text: string, part: string): Generator<number> {
  for (let at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + 1)) yield at;
}

export function isLongEnough(typed: string): boolean {
  return typed.length >= SHORTEST_TYPED;
}

/** Typed secrets, such as `admin` or a PIN, that cannot be removed wherever they appear. */
export class ShortSecrets {
  private readonly all = new Set<string>();
  /** Those that the page last read was holding. */
  private held: string[] = [];
  /** Each way of writing a peculiar one. */
  private readonly words = new Map<string, string>();
  /** A copy outlives its field, so the attributes that held each are remembered. */
  private readonly mirrors = new Map<string, Set<string>>();

  get peculiar(): string[] {
    return [...new Set(this.words.values())];
  }

  hold(typed: string[]): void {
    this.held = typed.filter((it) => isLongEnough(it) && !isDistinctive(it));
    for (const secret of this.held) {
      this.all.add(secret);
      if (!isPeculiar(secret)) continue;
      this.words.set(secret, secret).set(encodeURIComponent(secret.toWellFormed()), secret);
    }
  }

  has(value: string): boolean {
    return this.all.has(value);
  }

  /** Where a peculiar one stands and is no part of a longer word. */
  findWords(text: string): Finding[] {
    return [...this.words].flatMap(([written, secret]) =>
      [...offsetsOf(text, written)]
        .filter((at) => !/[\w-]/.test(text.charAt(at - 1) + text.charAt(at + written.length)))
        .flatMap((at) => findingAt(at, written, secret)),
    );
  }

  /**
   * Where a script has copied one into an attribute or an element of its own. A plain word is left
   * alone in text, where it is far more likely a label.
   */
  findMirrored(html: string): Finding[] {
    return [...new Set([...this.held, ...this.mirrors.keys()])].flatMap((secret) => {
      const written = secret.replaceAll('&', '&amp;').replaceAll('"', '&quot;');
      return [...offsetsOf(html, written)]
        .filter((at) =>
          this.isMirror(secret, html.slice(Math.max(0, at - 60), at), html[at + written.length]),
        )
        .flatMap((at) => findingAt(at, written, secret));
    });
  }

  private isMirror(secret: string, before: string, after: string | undefined): boolean {
    const isHeld = this.held.includes(secret);
    if (after === '<') return isHeld && before.endsWith('>') && /\P{L}/u.test(secret);
    const name = after === '"' ? /([\w-]+)="$/.exec(before)?.[1] : undefined;
    if (!name || STRUCTURAL.test(name)) return false;
    const names = this.mirrors.get(secret) ?? new Set();
    // Any later form may have a field or an option of that value.
    if (isHeld && name !== 'value') this.mirrors.set(secret, names.add(name));
    return isHeld || names.has(name);
  }
}
