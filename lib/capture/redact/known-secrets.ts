import { detached } from '../../text/detached';
import type { Edit } from './edits';
import { encodedForms } from './encodings';
import { endingOf, type Form, FormIndex, WINDOW } from './form-index';
import { isStandIn, standInFor } from './stand-in';
import { isCardNumber, isDistinctive, isJwt, looksRandom } from './values';

/** A site that signs every link would otherwise fill the memory. The least recently seen go. */
const MOST_TOKENS = 20_000;

interface WrittenForm extends Form {
  written: string;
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

export function formsOf(secret: string): WrittenForm[] {
  return [...new Set([secret, ...partsOf(secret)])]
    .flatMap((value) => [...encodedForms(value, standInFor(value))])
    .filter(([written]) => written.length >= WINDOW)
    .map(([written, replacement]) => ({
      written,
      replacement,
      ending: endingOf(written),
      length: written.length,
    }));
}

/** The values that are removed wherever they appear, in all their encodings. */
export class KnownSecrets {
  /** In the order in which they were last seen. */
  private readonly tokens = new Set<string>();
  private readonly passwords = new Set<string>();
  private readonly forms = new FormIndex<WrittenForm>(({ written }, piece) => written === piece);

  get isEmpty(): boolean {
    return this.forms.isEmpty;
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
    for (const form of formsOf(secret)) this.forms.add(form);
    if (this.tokens.size > MOST_TOKENS) this.forgetOldest();
    return true;
  }

  find(text: string): Edit[] {
    return this.forms.find(text);
  }

  private forgetOldest(): void {
    const [oldest = ''] = this.tokens;
    this.tokens.delete(oldest);
    for (const { written } of formsOf(oldest)) this.forms.remove(written);
  }
}
