import { decodeHTML } from 'entities';
import { createSHA256 } from 'hash-wasm';
import { fromBase64, percentDecoded } from '../capture/redact/encodings';
import { isJwt, looksRandom } from '../capture/redact/values';

const LEAST_BITS = 64;
/** The shortest that can hold as many. */
const WORD = /[\w+/-]{11,}/g;
/** Words and paths of plain language have none of these. */
const MAY_HOLD_A_TOKEN = /\d|[a-z][A-Z]|[b-df-hj-np-tv-xz]{7}|[B-DF-HJ-NP-TV-XZ]{7}/;
/** A longer word is encoded data, in which only whole pieces are looked at. */
const LONGEST_SEARCHED = 512;
const WORDS_REMEMBERED = 200_000;

function isUnguessable(word: string): boolean {
  const isMixed = /[a-z]/.test(word) && /[A-Z]/.test(word);
  const alphabet = /^\d+$/.test(word) ? 10 : /^[\da-f-]+$/i.test(word) ? 16 : isMixed ? 62 : 36;
  return word.length * Math.log2(alphabet) >= LEAST_BITS && looksRandom(word.repeat(2));
}

function unescaped(text: string): string {
  return decodeHTML(text)
    .replace(/\\u00([2-7][\da-f])/gi, '%$1')
    .replace(/%[2-7][\da-f]/gi, percentDecoded)
    .replaceAll('\\/', '/');
}

async function fingerprinter(salt: string): Promise<(word: string) => string> {
  const hasher = await createSHA256();
  return (word) =>
    `${word.length}:${hasher
      .init()
      .update(salt + word)
      .digest()}`;
}

/**
 * Lets another machine recognise a secret that it has, and tells it nothing of one that it has
 * not. So nothing gets one that could be guessed from its hash: no short value, and none that is
 * made from one of the worker's `passwords`.
 */
export async function fingerprintsOf(
  secrets: string[],
  passwords: string[],
  salt: string,
): Promise<string[]> {
  const isFromPassword = (secret: string): boolean =>
    passwords.some((it) => secret === it || fromBase64(secret)?.endsWith(`:${it}`));
  const words = secrets
    .filter((secret) => !isFromPassword(secret))
    .flatMap((secret) => (isJwt(secret) ? secret.replace(/.*\./, '') : secret).match(WORD) ?? [])
    .filter(isUnguessable);
  return words.length > 0 ? words.map(await fingerprinter(salt)) : [];
}

/** Returns a function that gives the secrets with these fingerprints in a text, if new to it. */
export async function recogniser(
  fingerprints: string[],
  salt: string,
): Promise<(text: string) => string[]> {
  const known = new Set(fingerprints);
  const lengths = new Set(fingerprints.map((it) => Number.parseInt(it, 10)));
  const fingerprintOf = await fingerprinter(salt);
  const seen = new Set<string>();

  function* candidatesIn(word: string): Generator<string> {
    if (word.length > LONGEST_SEARCHED) {
      yield* [word, ...word.split(/[+/]/)].filter(({ length }) => lengths.has(length));
      return;
    }
    if (seen.has(word) || !MAY_HOLD_A_TOKEN.test(word)) return;
    if (seen.size >= WORDS_REMEMBERED) seen.clear();
    seen.add(word);
    for (const length of lengths) {
      for (let at = 0; at + length <= word.length; at++) yield word.slice(at, at + length);
    }
  }

  return (text) => {
    const words = new Set([text, unescaped(text)].flatMap((it) => it.match(WORD) ?? []));
    const candidates = [...words].flatMap((word) => [...candidatesIn(word)]);
    return candidates.filter((candidate) => known.has(fingerprintOf(candidate)));
  };
}
