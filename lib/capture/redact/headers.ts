import type { Header } from '../exchange';
import { fromBase64, percentDecoded } from './encodings';
import { type Finding, findingAt } from './finding';
import { secrecyOf, wordsOf } from './names';
import { findInUrlsOf, secretOfAccount } from './url';
import {
  isDistinctive,
  isSentSecret,
  looksLikeCredential,
  looksRandom,
  withoutScheme,
} from './values';

const CREDENTIAL_HEADER = /^(set-cookie2?|cookie2?|(proxy-)?(authorization|authentication-info))$/i;
const URL_HEADER = /^(location|content-location|referer|link|refresh|:path)$|-ur[il]$/i;
/** Cookies that remember a place or a taste. Their values are often IDs that pages show. */
const PREFERENCE =
  /\b(last|recent|current|selected|active|workspace|tenant|org|organi[sz]ation|project|team|locale|lang|theme|prefs?|consent|ga|gid)\b/;

/** These are dropped whole. */
export function isCredentialHeader(name: string): boolean {
  return CREDENTIAL_HEADER.test(name);
}

function secretsOfCookie(pair: string): string[] {
  const name = pair.slice(0, Math.max(0, pair.indexOf('='))).trim();
  const written = pair.slice(pair.indexOf('=') + 1).trim();
  const value = percentDecoded(written.replace(/^"(.*)"$/, '$1'));
  if (secrecyOf(name))
    return looksLikeCredential(value) || isSentSecret(name, value) ? [value] : [];
  return looksRandom(value) && !PREFERENCE.test(wordsOf(name)) ? [value] : [];
}

/** The values in a header that `isCredentialHeader`. */
export function credentialsIn([name, value]: Header): string[] {
  if (/^set-/i.test(name)) {
    return value.split('\n').flatMap((line) => secretsOfCookie(line.replace(/;.*/, '')));
  }
  if (/^cookie/i.test(name)) return value.split(';').flatMap(secretsOfCookie);
  const credential = value.replace(/^\S+ +/, '');
  const account = /^basic /i.test(value) ? fromBase64(credential) : undefined;
  return account ? [credential, secretOfAccount(account)] : [credential];
}

/** The secrets in any other header's value. */
export function findInHeader([name, value]: Header): Finding[] {
  if (URL_HEADER.test(name)) return findInUrlsOf(value);
  // A challenge names a scheme too, but holds no credential.
  if (/-authenticate$/i.test(name)) return [];
  const token = withoutScheme(value);
  const isNamed = secrecyOf(name) === 'token' && isDistinctive(token);
  const isSecret = isNamed || /^Bearer /i.test(value) || isSentSecret(name, token);
  return isSecret ? findingAt(value.length - token.length, token) : [];
}
