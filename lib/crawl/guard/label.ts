import { CHANGING, DESTRUCTIVE, LEAVE, SIGN_OUT, TOPICAL } from './vocabulary';
import { wordsOf } from './words';

/** What a control's text promises. `change` is a command only when it has a record to act on. */
export type LabelMeaning = 'sign-out' | 'destroy' | 'change';

const LONGEST_LABEL = 80;
const MOST_OBJECT_WORDS = 4;
const BIN = /^\s*[\u{1F5D1}\u274C\u2715-\u2718\u00D7]/u;
/** `remove()` and `os.remove` are names in a reference. */
const CODE = /\w\(\)|^\w+(?:\.|::)\w+$/;
/** Alone, these leave a form or a filter as often as they act on something. */
const WEAK_ALONE = /^(?:cancel|cancelar|annuler|отменить|clear|reset|del|wissen|ban)$/;
/** English puts the verb first, so these at the end of a label are nouns: "Password reset". */
const ENGLISH_NOUN =
  /^(?:reset|clear|ban|del|restart|reboot|decline|flush|purge|shutdown|wissen|remover)$/;

/** The text reads as the title of an article. */
export function isTopical(text: string): boolean {
  return TOPICAL.find(wordsOf(text)) !== undefined;
}

/** The meaning of one text: a link's words, its title, or its icon's name. */
export function meaningOf(text: string): LabelMeaning | undefined {
  if (text.length > LONGEST_LABEL || CODE.test(text)) return undefined;
  const words = wordsOf(text);
  if (words.length === 0) return BIN.test(text) ? 'destroy' : undefined;
  const signOut = SIGN_OUT.find(words);
  const destroy = DESTRUCTIVE.find(words);
  const change = CHANGING.find(words);
  const whole = words.join('');
  if (LEAVE.has(whole)) return 'sign-out';
  if (!(signOut || destroy || change) || TOPICAL.find(words)) return undefined;

  if (signOut && signOut.others.length <= MOST_OBJECT_WORDS + 1) return 'sign-out';
  if (WEAK_ALONE.test(whole)) return 'change';
  if (destroy && destroy.others.length <= MOST_OBJECT_WORDS) {
    const isLast = destroy.at === destroy.others.length && !ENGLISH_NOUN.test(words.at(-1) ?? '');
    const isLed = /^(?:yes|permanently|force|really|bulk|please)$/.test(words[0] ?? '');
    if (destroy.at === 0 || isLast || isLed) return 'destroy';
  }
  return change?.at === 0 && change.others.length <= 1 ? 'change' : undefined;
}
