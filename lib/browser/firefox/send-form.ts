import browser from 'webextension-polyfill';
import type { PostBody } from '../../crawl/link';
import { listen } from '../listen';

/** Shows one of the extension's pages, or about:blank, and waits until it has loaded. */
export async function showOwnPage(tabId: number, url: string): Promise<void> {
  const waiting = new AbortController();
  const { promise, resolve } = Promise.withResolvers<void>();
  const { tabs, webNavigation } = browser;
  listen(waiting.signal, webNavigation.onCompleted, (loaded) => {
    if (loaded.tabId === tabId && loaded.frameId === 0 && loaded.url === url) resolve();
  });
  listen(waiting.signal, tabs.onRemoved, (closedId) => closedId === tabId && resolve());
  await tabs
    .update(tabId, { url, loadReplace: true })
    .then(() => promise)
    .finally(() => waiting.abort());
}

/** Firefox cannot change a navigation's method, so a real form is sent from an extension page. */
export async function sendForm(tabId: number, url: string, post: PostBody): Promise<void> {
  const headers = { 'content-type': post.contentType };
  const fields = await new Response(post.body, { headers }).formData();
  await showOwnPage(tabId, browser.runtime.getURL('/form-sender.html'));
  const [view] = browser.extension.getViews({ tabId });
  if (!view) throw new Error('The page that sends forms did not open.');

  const { document } = view;
  const enctype = post.contentType.replace(/;.*/s, '');
  const form = Object.assign(document.createElement('form'), {
    method: 'post',
    action: url,
    enctype,
  });
  form.addEventListener('formdata', ({ formData }) => {
    for (const [name, value] of fields) formData.append(name, value);
  });
  // Servers refuse a form from another origin.
  const sending = new AbortController();
  listen(
    sending.signal,
    browser.webRequest.onBeforeSendHeaders,
    ({ requestHeaders = [] }) => {
      sending.abort();
      const others = requestHeaders.filter(({ name }) => name.toLowerCase() !== 'origin');
      return { requestHeaders: [...others, { name: 'Origin', value: new URL(url).origin }] };
    },
    { urls: ['<all_urls>'], tabId, types: ['main_frame'] },
    ['blocking', 'requestHeaders'],
  );
  // Calls reach the browser in order, so after this one the listener is in place.
  await browser.tabs.get(tabId);
  document.body.appendChild(form).submit();
}
