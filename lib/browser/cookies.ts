import browser from 'webextension-polyfill';
import type { Header } from '../capture/exchange';
import type { Cookie } from '../import/cookie-file';

const SAME_SITE = { Strict: 'strict', Lax: 'lax', None: 'no_restriction' } as const;

/** `fetch` hides the cookies that it sends, and redaction needs them to know their values in a page. */
export async function cookieHeaders(url: string): Promise<Header[]> {
  const cookies = await browser.cookies.getAll({ url });
  return cookies.map(({ name, value }) => ['Cookie', `${name}=${value}`]);
}

async function setCookie(cookie: Cookie): Promise<void> {
  const { name, value, domain, path, expires, httpOnly, secure, sameSite, partitionKey } = cookie;
  const host = domain.replace(/^\./, '');
  // Only a name with a dot in it has sub-domains.
  const isWide = host !== domain && /\..*[a-z]/i.test(host);
  await browser.cookies.set({
    url: `${secure ? 'https' : 'http'}://${host}/`,
    name,
    value,
    path,
    httpOnly,
    secure,
    ...(isWide && { domain }),
    ...(expires > 0 && { expirationDate: expires }),
    // Some browsers write None for a cookie that names no rule, and none accepts it unless secure.
    ...(sameSite && (secure || sameSite !== 'None') && { sameSite: SAME_SITE[sameSite] }),
    ...(partitionKey && { partitionKey: { topLevelSite: partitionKey } }),
  });
}

/** Gives the names of those that the browser would not take. */
export async function setCookies(cookies: Cookie[]): Promise<string[]> {
  await Promise.allSettled(cookies.map(setCookie));
  // What counts is what the browser has now.
  const present = await browser.cookies.getAll({ partitionKey: {} });
  const pairs = new Set(present.map(({ name, value }) => `${name}=${value}`));
  return cookies.flatMap(({ name, value, domain }) =>
    pairs.has(`${name}=${value}`) ? [] : `${name} (${domain})`,
  );
}
