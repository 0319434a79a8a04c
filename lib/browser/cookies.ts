import browser from 'webextension-polyfill';
import type { Header } from '../capture/exchange';

/** `fetch` hides the cookies that it sends, and redaction needs them to know their values in a page. */
export async function cookieHeaders(url: string): Promise<Header[]> {
  const cookies = await browser.cookies.getAll({ url });
  return cookies.map(({ name, value }) => ['Cookie', `${name}=${value}`]);
}
