import { detached } from '../../text/detached';

/**
 * What a field's name says about its value. A `password` is secret whatever it holds, a `token`
 * unless it is a plain word, and a `doubtful` name only when its value looks random.
 */
export type Secrecy = 'password' | 'token' | 'doubtful';

const PASSWORD = new RegExp(
  [
    '(pass ?(word|wort|wd|phrase|code)|kennwort|contrasena|senha|wachtwoord|mot de passe)',
    '\\b(pass|pwd?|psw|pswd|pin|pin code|[th]?otp|cvv|cvc|csc|ccn)',
    '\\b(otp|totp|mfa|2 ?fa|one time|verification|security|recovery|backup|sms) ?(codes?|answer)',
    '(saml ?response|wresult)',
    '\\b(credit ?card|(card|cc) ?(number|num|no|code))',
  ]
    .map((name) => `${name}( ?(\\d|confirm(ation)?|again|repeat|new|old|chk|hash|value|text))?$`)
    .join('|'),
);

const TOKEN = new RegExp(
  [
    '(token|secret|csrf|xsrf|sectok|sesskey|jwt|bearer|credentials?|authorization|assertion)',
    '(sess(ion)? ?(id|key|state|ticket)|\\bsession|cookie|anti ?forgery|wpnonce|wp nonce|\\bcrumb)',
    '(api|access|secret|private|auth|subscription|form|csrf|xsrf) ?key',
    '(saml ?art|(auth|authorization|device) code|code verifier)',
  ]
    .map((name) => `${name}( ?(\\d|value|hash|string))?$`)
    .join('|'),
);

const DOUBTFUL =
  /^(code|key|state|ticket|hmac)$|\b(sid|sess|auth|authentication|nonce|sig|signature)$|[cx]srf/;

/** A place in a list is not a credential, though many APIs call it a token. */
const CURSOR =
  /(page|paging|pagination|next|prev|previous|continuation|continue|cursor|skip|delta|sync|resumption|scroll) ?token/;

const MOST_REMEMBERED = 5000;
const remembered = new Map<string, Secrecy | undefined>();

/** `user[newPassword]`, `ctl00$txt_Pass` and `X-CSRF-Token` as lower-case words. */
export function wordsOf(name: string): string {
  return name
    .replace(/([a-z])([A-Z\d])/g, '$1 $2')
    .replace(/[^a-z\d]+/gi, ' ')
    .trim()
    .toLowerCase();
}

function judge(words: string): Secrecy | undefined {
  if (CURSOR.test(words)) return undefined;
  if (PASSWORD.test(words)) return 'password';
  if (TOKEN.test(words)) return 'token';
  return DOUBTFUL.test(words) ? 'doubtful' : undefined;
}

export function secrecyOf(name: string): Secrecy | undefined {
  if (remembered.has(name)) return remembered.get(name);
  if (remembered.size >= MOST_REMEMBERED) remembered.clear();
  const secrecy = judge(wordsOf(name.slice(-80)));
  remembered.set(detached(name), secrecy);
  return secrecy;
}
