import { fromBase64, toBase64, urlSafe } from './encodings';
import { secrecyOf } from './names';
import { isJwt, looksRandom } from './values';

const REDACTED = 'redacted';
const REDACTED_HEX = '00000000';
const YEAR_2100 = 4_102_444_800;

/** Sixteen bits: enough to keep a run's tokens apart, and no help in guessing one. */
function tagOf(value: string): string {
  let hash = 0x811c9dc5;
  for (let at = 0; at < value.length; at++) hash = Math.imul(hash ^ value.charCodeAt(at), 16777619);
  return (hash >>> 16).toString(16).padStart(4, '0');
}

function tokenStandIn(token: string): string {
  if (!/^[\da-f-]+$/i.test(token)) return (REDACTED + tagOf(token)).padEnd(token.length, 'x');
  const digits = REDACTED_HEX + (/^\d+$/.test(token) ? '' : tagOf(token));
  let at = 0;
  return token.replace(/[^-]/g, () => digits[at++] ?? '0');
}

/** Applications read their user and the expiry out of a JWT, so its ordinary claims stay. */
function jwtStandIn(token: string): string | undefined {
  const [header, payload = '', signature = ''] = token.split('.');
  try {
    const claims = JSON.parse(fromBase64(payload) ?? '', (name, value) => {
      if (name === 'exp') return YEAR_2100;
      const isSecret = name === 'jti' || name.endsWith('_hash') || secrecyOf(name);
      return isSecret && typeof value === 'string' ? REDACTED : value;
    });
    const kept = urlSafe(toBase64(JSON.stringify({ [REDACTED]: true, ...claims })));
    return `${header}.${kept}.${(REDACTED + tagOf(token)).padEnd(signature.length, 'x')}`;
  } catch {
    return undefined;
  }
}

export function isStandIn(value: string): boolean {
  return /(^|\.)redacted([\da-f]{4}x*)?$/.test(value) || /^(0-?){8}[\da-f-]{0,6}[0-]*$/.test(value);
}

/**
 * What is stored in place of a secret. A token keeps its shape and always gets the same stand-in,
 * so a replayed application that reads it from one reply finds the request that it makes with it.
 * A stand-in needs no escaping anywhere. A password's tells nothing, not even the length.
 */
export function standInFor(secret: string): string {
  if (isStandIn(secret)) return secret;
  if (isJwt(secret)) return jwtStandIn(secret) ?? tokenStandIn(secret);
  return looksRandom(secret) ? tokenStandIn(secret) : REDACTED;
}
