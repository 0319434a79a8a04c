const TRACKING =
  /^(?:(?:utm|mtm|hsa)_\w+|pk_(?:campaign|kwd|keyword|source|medium|content|cid)|(?:g|d|fb|ms|y|tw|tt)cl(?:k?id|src)|[gw]braid|gad_(?:source|campaignid)|srsltid|mc_[ce]id|_g(?:a|l|ac)|_hs(?:enc|mi)|__hs(?:tc|sc|fp)|igshid|mkt_tok|li_fat_id|vero_id|oly_(?:anon|enc)_id|s_kwcid|ref_src)$/;

const SESSION =
  /^(?:jsessionid|phpsessid|aspsessionid\w*|asp\.net_sessionid|cfid|cftoken|oscsid|zenid|session_state|(?:access|id|refresh|auth|session|bearer)[_-]?token|api[_-]?key|client_secret|jwt|passw(?:or)?d|pwd|saml(?:request|response)|x-(?:amz|goog)-[\w-]+|__viewstate\w*|__eventvalidation)$/;

/** These also name records, such as a conference's sessions, so the value decides. */
const MAYBE_SESSION = /^(?:sid|sess(?:ion)?(?:[_-]?(?:id|key))?)$/;

const MAYBE_TOKEN = /^(?:token|auth|sig|signature|hmac|ticket|secret)$/;

const ANTI_FORGERY =
  /[cx]srf|nonce$|^(?:_token|sectok|sesskey|authenticity_token|form_?(?:token|key|hash)|atl_token|security_?token|__requestverificationtoken|one_?time_?token|ott)$/;

export function decodeComponent(text: string): string {
  if (!text.includes('%')) return text;
  try {
    return decodeURIComponent(text);
  } catch {
    // Bytes of a legacy encoding: the ASCII among them is still worth reading.
    return text.replace(/%[0-7][\da-f]/gi, decodeURIComponent);
  }
}

export interface Parameter {
  name: string;
  value: string;
}

export function splitParameter(text: string): Parameter {
  const [name = '', ...value] = text.replaceAll('+', ' ').split('=');
  return { name: decodeComponent(name), value: decodeComponent(value.join('=')) };
}

/** An application asks for such a token only where a request changes something. */
export function isAntiForgery(name: string): boolean {
  return ANTI_FORGERY.test(name.toLowerCase());
}

/** The parameter says who asks or where they came from, and nothing of which page. */
export function isIncidental(name: string, value: string): boolean {
  const lower = name.toLowerCase();
  if (TRACKING.test(lower) || SESSION.test(lower) || ANTI_FORGERY.test(lower)) return true;
  return MAYBE_SESSION.test(lower) && value.length >= 6 && !/^\d{1,11}$|^[a-z-]{1,15}$/.test(value);
}

/** A token that may be a signature or may name a document. */
export function isOpaque(name: string, value: string): boolean {
  return MAYBE_TOKEN.test(name.toLowerCase()) && value.length >= 12;
}
