import { isJwt, looksRandom } from '../capture/redact/values';
import { sha256 } from '../store/bodies';

const ESCAPE = /%[\da-f]{2}|\\u[\da-f]{4}|\\[nrt]/gi;
/** Without the marks of base64, as a token stands in a path, and with them. */
const WORDS = [/[\w-]{16,}/g, /[\w+/-]{16,}/g];

function randomWordsIn(text: string, isWanted: (length: number) => boolean): string[] {
  const plain = text.replace(ESCAPE, ' ');
  const words = new Set(WORDS.flatMap((pattern) => plain.match(pattern) ?? []));
  return [...words].filter((word) => isWanted(word.length) && looksRandom(word));
}

async function fingerprintOf(word: string, salt: string): Promise<string> {
  return `${word.length}:${await sha256(new TextEncoder().encode(salt + word))}`;
}

/**
 * Lets another machine recognise a secret that it has, and tells it nothing of one that it has
 * not. Only long random values get one: a password could be guessed from its hash.
 */
export function fingerprintsOf(secrets: string[], salt: string): Promise<string[]> {
  const words = secrets.flatMap((secret) =>
    randomWordsIn(isJwt(secret) ? secret.replace(/.*\./, '') : secret, () => true),
  );
  return Promise.all(words.map((word) => fingerprintOf(word, salt)));
}

/** Returns a function that gives the secrets in a text that have one of these fingerprints. */
export function recogniser(
  fingerprints: string[],
  salt: string,
): (text: string) => Promise<string[]> {
  const known = new Set(fingerprints);
  const lengths = new Set(fingerprints.map((it) => Number.parseInt(it, 10)));
  return async (text) => {
    const words = randomWordsIn(text, (length) => lengths.has(length));
    const found = await Promise.all(words.map((word) => fingerprintOf(word, salt)));
    return words.filter((_, index) => known.has(found[index] as string));
  };
}
