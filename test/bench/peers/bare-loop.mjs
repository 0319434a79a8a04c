// The limit for any crawler in tabs: node bare-loop.mjs '<job as JSON>'
// It is given the URLs, loads each in one of four reused tabs, reads the HTML and stores nothing.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';

const { urls, browser, flags, out } = JSON.parse(process.argv[2]);

/** Runs as an extension's background. */
async function loop(queue, reportTo) {
  const waiting = new Map();
  const wake = ({ tabId, frameId, url }) =>
    frameId === 0 && url !== 'about:blank' && waiting.get(tabId)?.();
  chrome.webNavigation.onCompleted.addListener(wake);
  chrome.webNavigation.onErrorOccurred.addListener(wake);
  let pages = 0;
  async function work() {
    const { id: tabId } = await chrome.tabs.create({ url: 'about:blank', active: false });
    for (let url = queue.shift(); url; url = queue.shift()) {
      const loaded = new Promise((resolve) => waiting.set(tabId, resolve));
      await chrome.tabs.update(tabId, { url });
      await loaded;
      const func = () => document.documentElement.outerHTML;
      const read = await chrome.scripting
        .executeScript({ target: { tabId }, func })
        .catch(() => []);
      if (read[0]?.result) pages += 1;
    }
  }
  await chrome.windows.update(chrome.windows.WINDOW_ID_CURRENT, { state: 'minimized' });
  await Promise.all(Array.from({ length: 4 }, work));
  await fetch(`${reportTo}/${pages}`);
}

const server = createServer();
await once(server.listen(0, '127.0.0.1'), 'listening');
const extension = join(out, 'extension');
mkdirSync(extension);
writeFileSync(
  join(extension, 'manifest.json'),
  JSON.stringify({
    manifest_version: 3,
    name: 'Bare loop',
    version: '1',
    background: { service_worker: 'background.js' },
    permissions: ['scripting', 'webNavigation'],
    host_permissions: ['<all_urls>'],
  }),
);
const args = JSON.stringify([urls, `http://127.0.0.1:${server.address().port}`]);
writeFileSync(join(extension, 'background.js'), `(${loop})(...${args})`);

const child = spawn(browser, [...flags, `--load-extension=${extension}`, 'about:blank'], {
  stdio: 'ignore',
});
const [request] = await once(server, 'request');
console.log(request.url.slice(1));
server.close().closeAllConnections();
child.kill();
await once(child, 'exit');
