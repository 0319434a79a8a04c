import { detached } from '../../text/detached';
import type { Edit } from './edits';
import { encodedForms } from './encodings';
import { isStandIn, standInFor } from './stand-in';
import { isCardNumber, isDistinctive, isJwt, looksRandom, SHORTEST_DISTINCTIVE } from './values';

const WINDOW = SHORTEST_DISTINCTIVE;
/** Each character is shifted out of the 32-bit hash after exactly one window. */
const SHIFT = 32 / WINDOW;
const FILTER_BITS = 20;
/** A site that signs every link would otherwise fill the memory. The least recently seen go. */
const MOST_TOKENS = 20_000;

type Form = [written: string, replacement: string];

const slotOf = (hash: number) => Math.imul(hash, 0x9e3779b1) >>> (32 - FILTER_BITS);

/** By its end, because tokens of one kind often start alike. */
function slotOfEnd(form: string): number {
  let hash = 0;
  for (let at = form.length - WINDOW; at < form.length; at++) {
    hash = (hash << SHIFT) ^ form.charCodeAt(at);
  }
  return slotOf(hash);
}

/** What else would give the secret away: a signature, a signed cookie's ID, a card's digits. */
function partsOf(secret: string): string[] {
  if (isCardNumber(secret)) {
    const groups = secret.replace(/\D/g, '').match(/.{1,4}/g) ?? [];
    return ['', ' ', '-'].map((separator) => groups.join(separator));
  }
  if (isJwt(secret)) return secret.split('.').slice(2).filter(looksRandom);
  return secret.length > 500 ? [] : secret.split(/[^\w+/-]+/).filter(looksRandom);
}

function formsOf(secret: string): Form[] {
  return [...new Set([secret, ...partsOf(secret)])]
    .flatMap((value) => [...encodedForms(value, standInFor(value))])
    .filter(([written]) => written.length >= WINDOW);
}

/** Finds any number of secrets, in all their encodings, in one pass over a text. */
export class KnownSecrets {
  /** In the order in which they were last seen. */
  private readonly tokens = new Set<string>();
  private readonly passwords = new Set<string>();
  private readonly forms = new Map<number, Form[]>();
  private filter: Uint8Array | undefined;

  get isEmpty(): boolean {
    return !this.filter;
  }

  /** Passwords first, then the tokens from the most recently seen. */
  list(): string[] {
    return [...this.passwords, ...[...this.tokens].reverse()];
  }

  /** Whether the secret is new. One that could be an ordinary word is not taken. */
  add(found: string): boolean {
    const secret = detached(found);
    if (this.tokens.delete(secret)) {
      this.tokens.add(secret);
      return false;
    }
    if (this.passwords.has(secret) || !isDistinctive(secret) || isStandIn(secret)) return false;
    (looksRandom(secret) ? this.tokens : this.passwords).add(secret);
    this.filter ??= new Uint8Array(1 << FILTER_BITS);
    for (const form of formsOf(secret)) {
      const slot = slotOfEnd(form[0]);
      this.filter[slot] = 1;
      this.forms.set(slot, [...(this.forms.get(slot) ?? []), form]);
    }
    if (this.tokens.size > MOST_TOKENS) this.forgetOldest();
    return true;
  }

  find(text: string): Edit[] {
    const { filter } = this;
    const edits: Edit[] = [];
    if (!filter) return edits;
    let hash = 0;
    for (let end = 1; end <= text.length; end++) {
      hash = (hash << SHIFT) ^ text.charCodeAt(end - 1);
      const slot = slotOf(hash);
      if (filter[slot] === 0) continue;
      for (const [written, replacement] of this.forms.get(slot) ?? []) {
        if (!text.endsWith(written, end)) continue;
        edits.push({ start: end - written.length, end, text: replacement });
      }
    }
    return edits;
  }

  private forgetOldest(): void {
    const [oldest = ''] = this.tokens;
    this.tokens.delete(oldest);
    for (const [written] of formsOf(oldest)) {
      const slot = slotOfEnd(written);
      const forms = this.forms.get(slot) ?? [];
      const at = forms.findIndex(([other]) => other === written);
      if (at >= 0) forms.splice(at, 1);
      if (forms.length === 0) this.forms.delete(slot);
    }
  }
}
