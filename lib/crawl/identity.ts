import { editText } from '../capture/redact/edits';
import { findInUrl } from '../capture/redact/url';
import { InputError } from '../protocol/input-error';
import type { PostBody } from './link';
import { decodeComponent, isIncidental, isOpaque, splitParameter } from './parameters';

/** `#/users`, `#!users` and `#users/5` name pages; any other fragment is a place within one. */
const HASH_ROUTE = /^#(?:[/!]|[a-z][\w-]*\/[\w-])/;
const ROOT_ROUTE = /^#!?\/?$/;
const SESSION_IN_PATH =
  /;(?:jsessionid|phpsessid|sessionid|sid)=[^/;]*|\/\((?:[A-Z]\([\w-]+\))+\)/gi;

export function isHashRoute(hash: string): boolean {
  return HASH_ROUTE.test(hash);
}

function parseWebUrl(url: string, base?: string): URL | undefined {
  try {
    const parsed = new URL(url, base);
    return parsed.protocol === 'http:' || parsed.protocol === 'https:' ? parsed : undefined;
  } catch {
    return undefined;
  }
}

function routeOf(hash: string): string {
  if (!isHashRoute(hash)) return '';
  const anchor = hash.indexOf('#', 1);
  return anchor < 0 ? hash : hash.slice(0, anchor);
}

/** The absolute http(s) URL to request, without its anchor. The server gets it as it was written. */
export function normalizeUrl(url: string, base?: string): string | undefined {
  const href = parseWebUrl(url, base)?.href;
  const hashAt = href?.indexOf('#') ?? -1;
  return href && hashAt >= 0 ? href.slice(0, hashAt) + routeOf(href.slice(hashAt)) : href;
}

/** Tells values apart without holding them. Too short to give a token back. */
function digest(text: string): string {
  let low = 0x811c9dc5;
  let high = 0x9e3779b9;
  for (let index = 0; index < text.length; index++) {
    low = Math.imul(low ^ text.charCodeAt(index), 0x01000193);
    high = Math.imul(high ^ low ^ (high >>> 15), 0x85ebca6b);
  }
  return `{${(low >>> 0).toString(36)}${(high >>> 20).toString(36)}}`;
}

/** One spelling for each escape. `%2F` and `%252F` stay what they are. */
function evenEscapes(text: string): string {
  if (!text.includes('%')) return text;
  return text.replace(/%(?:[\da-f]{2})?/gi, (escaped) => {
    if (escaped === '%') return '%25';
    const character = String.fromCharCode(Number.parseInt(escaped.slice(1), 16));
    return /[\w.~-]/.test(character) ? character : escaped.toUpperCase();
  });
}

function queryKey(query: string): string {
  const parameters = evenEscapes(query)
    .replaceAll('%20', '+')
    .split('&')
    .filter(Boolean)
    .map((text) => ({ text, ...splitParameter(text) }))
    .filter(({ name, value }) => !isIncidental(name, value));
  const plain = parameters.filter(({ name, value }) => !isOpaque(name, value));
  // A token that stands alone is what names the document, as in /download?token=...
  const kept =
    plain.length > 0
      ? plain
      : parameters.map((it) => ({ ...it, text: `${it.text.split('=')[0]}=${digest(it.value)}` }));
  // The sort is stable, so repeated keys keep their order, which can matter.
  kept.sort((a, b) => (a.name < b.name ? -1 : Number(a.name > b.name)));
  return kept.length > 0 ? `?${kept.map(({ text }) => text).join('&')}` : '';
}

function routeKey(hash: string): string {
  const [path = '', ...query] = routeOf(hash).split('?');
  const key = evenEscapes(path) + queryKey(query.join('?'));
  return ROOT_ROUTE.test(key) ? '' : key;
}

function postKey({ contentType, body }: PostBody): string {
  return digest(contentType.includes('urlencoded') ? queryKey(body) : decodeComponent(body));
}

/** What makes two requests the same page. It holds no account, session or token. */
export function urlKey(url: string, post?: PostBody): string {
  const parsed = parseWebUrl(url);
  if (!parsed) return url;
  const { origin, pathname, search, hash } = parsed;
  const path = evenEscapes(pathname.replace(SESSION_IN_PATH, '')) || '/';
  const key = origin + path + (search && queryKey(search.slice(1))) + (hash && routeKey(hash));
  // Any other secret may be all that tells two pages apart, so it leaves a trace.
  const traces = findInUrl(key).map((it) => ({ ...it, text: digest(key.slice(it.start, it.end)) }));
  const safeKey = editText(key, traces);
  return post ? `${safeKey} POST ${postKey(post)}` : safeKey;
}

/** Addresses of a local network seldom have a certificate, and those that do redirect to https. */
function schemeFor(address: string): string {
  const { hostname = '', port = '' } = parseWebUrl(`http://${address}`) ?? {};
  if (port) return port.endsWith('443') ? 'https' : 'http';
  return /^[^.]*$|^[\d.]+$|\.(?:localhost|local|test)$/.test(hostname) ? 'http' : 'https';
}

/** A host with its port, and an account with its password, also begin with a word and a colon. */
const SCHEME = /^(?:https?:|mailto:|[a-z][a-z\d+.-]*:(?!\d+(?:[/?#]|$)|[^/\s]*@))/i;

/** A URL as a person typed it, with or without its scheme. */
export function parseStartUrl(text: string): string {
  const given = text.trim();
  const hasScheme = SCHEME.test(given);
  const url = normalizeUrl(hasScheme ? given : `${schemeFor(given)}://${given}`);
  const hostname = url ? new URL(url).hostname : '';
  const isHost = /^(?:\[.+\]|\w[\w-]*(?:\.[\w-]+)*\.?)$/.test(hostname);
  if (url && isHost && (hasScheme || !/^[/\\](?!\/)/.test(given))) return url;
  const shown = JSON.stringify(given.replace(/^(\w+:\/\/|mailto:)?.*@/s, '$1…@'));
  throw new InputError(`${shown} is not a web address. Give one such as https://example.com/.`);
}
