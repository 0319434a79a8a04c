import { type Secrecy, secrecyOf, wordsOf } from './names';

export const SHORTEST_DISTINCTIVE = 8;
const SHORTEST_RANDOM = 16;
const LEAST_NOISE = 7;

const JWT = /^eyJ[\w-]{6,}\.[\w-]{6,}\.[\w-]*$/;
/** What a server writes where it holds a password back. Comments in scripts have such rows too. */
const MASK = /^(.{1,3})\1{3,}$/;
const DATE = /^\d{4}-\d\d-\d\d(?:[T ]\d\d:[\d:.]+(?:Z|[+-][\d:]+)?)?$/;
const EMAIL = /^[\w.+-]+@[\w.-]+\.[a-z]{2,}$/i;
const PRIVATE_KEY = /^-----BEGIN [A-Z ]*PRIVATE KEY/;
const PROSE = /(?:^|\s)\p{L}{2,}[,.]?\s+\p{L}+[,.]?\s+\p{L}{2,}/u;
/** Names such as `access_token` label no text, so any long value counts. */
const CREDENTIAL_NAME = /(access|refresh|id|auth|bearer|[cx]srf)[_-]?token$/i;
const ASSET_NAME = /^((from|to|in|out|input|output|buy|sell|base|quote|reward) )?token( \d)?$/;
const WORDS_ONLY = /^[\p{L}\s_.:/-]*$/u;

export function isJwt(value: string): boolean {
  return JWT.test(value);
}

/** Made by a machine: long, and changing between digits and cases more often than names do. */
export function looksRandom(value: string): boolean {
  if (value.length < SHORTEST_RANDOM || /[^!-~]|:\/\//.test(value)) return false;
  if (DATE.test(value) || EMAIL.test(value)) return false;
  if (/^[\da-f-]+$/i.test(value)) return new Set(value).size > 5;
  const sample = value.slice(-200);
  const changes = sample.match(/[a-z](?=\d)|\d(?=[a-z])/gi)?.length ?? 0;
  const humps = sample.match(/[a-z][A-Z](?![a-z]{2})/g)?.length ?? 0;
  if (changes + humps >= Math.max(2, sample.length / 16)) return true;
  return /[b-df-hj-np-tv-xz]{7}|[B-DF-HJ-NP-TV-XZ]{7}/.test(sample);
}

/** Stricter, for places where names stand too: `sqlite3recovery2` is nearly all words. */
export function isMachineMade(value: string): boolean {
  return looksRandom(value) && value.replace(/[A-Z]?[a-z]{4,}|[-_.]/g, '').length >= LEAST_NOISE;
}

/** Unlikely to stand in a page by chance, so that it can be removed wherever it appears. */
export function isDistinctive(value: string): boolean {
  if (value.length < SHORTEST_DISTINCTIVE || MASK.test(value)) return false;
  if (/^\d+$/.test(value)) return value.length >= 12;
  return !/^\p{L}\p{Ll}*$|^\p{Lu}+$/u.test(value) || value.length >= SHORTEST_RANDOM;
}

/** The credential in `Bearer …` and the like, or else the whole value. */
export function withoutScheme(value: string): string {
  return value.replace(/^(Bearer|Basic|Token|JWT|Api-?Key) +(?=\S+$)/i, '');
}

export function isCardNumber(value: string): boolean {
  if (!/^[2-6]\d{3}(?:[ -]?\d){10,15}$/.test(value)) return false;
  const digits = [...value.replace(/\D/g, '')].reverse().map(Number);
  const weighted = digits.map((digit, at) => (at % 2 ? (digit * 2) % 9 || (digit && 9) : digit));
  return weighted.reduce((sum, digit) => sum + digit) % 10 === 0;
}

/** Not a label, a switch, a number or a placeholder, as translations and templates hold. */
export function looksLikeCredential(value: string): boolean {
  if (looksRandom(value) || PRIVATE_KEY.test(value)) return true;
  if (value.length < SHORTEST_DISTINCTIVE || /[^!-~]|^[/<]|[{}]|:\/\//.test(value)) return false;
  if (WORDS_ONLY.test(value) || DATE.test(value)) return false;
  return /\d/.test(value) && isDistinctive(value);
}

/** On a blockchain, a `token` is an asset and its address is public. A private key is longer. */
function isAssetAddress(name: string, value: string): boolean {
  return /^0x[\da-f]{40}$/i.test(value) && ASSET_NAME.test(wordsOf(name));
}

function isSecretAs(secrecy: Secrecy | undefined, value: string): boolean {
  if (secrecy === 'password') return !/^(|\d|true|false|on|off|yes|no|null)$/.test(value);
  if (DATE.test(value)) return false;
  if (secrecy !== 'token') return secrecy === 'doubtful' && looksRandom(value);
  return looksLikeCredential(value) || (value.length >= SHORTEST_RANDOM && !/\s|\/\//.test(value));
}

/** Judges a field that the browser sends: in a URL, a header, a form or a request's JSON. */
export function isSentSecret(name: string, value: string): boolean {
  return isJwt(value) || (isSecretAs(secrecyOf(name), value) && !isAssetAddress(name, value));
}

/** Judges a field that a server sends, where the same names also label ordinary content. */
export function isServedSecret(name: string, value: string): boolean {
  const secrecy = secrecyOf(name);
  if (name === 'access' || name === 'refresh') return looksRandom(value);
  if (!secrecy || secrecy === 'doubtful') return isJwt(value);
  if (secrecy === 'password' && isCardNumber(value)) return true;
  if (isAssetAddress(name, value)) return false;
  return looksLikeCredential(value) || (CREDENTIAL_NAME.test(name) && /^[\w-]{20,}$/.test(value));
}

/** In a form, a `key` or `code` is as likely a record's as a credential. */
export function isFormSecret(name: string, value: string): boolean {
  return !/^(key|code)$/i.test(name) && isSentSecret(name, value);
}

/** Where a field says what it is for. */
export const NAMING_ATTRIBUTES = ['name', 'id', 'aria-label', 'placeholder'];

/** Judges a field that the user sees, by one of its names. */
export function isSecretUnder(name: string, value: string): boolean {
  return secrecyOf(name) === 'password' || isServedSecret(name, value);
}

/** A textarea's names often only speak of a password: a warning, or a letter about a forgotten one. */
export function isSecretInTextarea(name: string, value: string): boolean {
  const isProse = PROSE.test(value) && !/phrase|answer/i.test(name);
  return isProse ? isServedSecret(name, value) : isSecretUnder(name, value);
}
