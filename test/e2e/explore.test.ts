import { createHash } from 'node:crypto';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { pageText } from '../../lib/capture/compare/page-text';
import { type Server, serve } from '../fixtures/server';
import { type Extension, launchExtension } from './support/extension';
import { capturedPaths, entryAt, linksTo, NO_SURVEY, pathOf } from './support/results';

let ext: Extension;
beforeAll(async () => {
  ext = await launchExtension();
});
afterAll(() => ext.close());

const EXPLORE = { ...NO_SURVEY, explore: true };
const json = (value) => (_, response) =>
  response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(value));
const buttons = (actions: Record<string, string>) =>
  Object.entries(actions)
    .map(([name, code]) => `<button onclick="${code.replaceAll('"', '&quot;')}">${name}</button>`)
    .join('');

async function textsAt(result, path) {
  const captures = result.captures.filter(({ key }) => key === entryAt(result, path)?.key);
  return Promise.all(
    captures.map(async ({ body }) => pageText(JSON.parse(String(await ext.body(body))))),
  );
}

async function logOf({ run }) {
  return (await ext.table('log', run.id)).map(({ text }) => text).join('\n');
}

/** Accepts WebSockets, and notes every message as a request. */
function acceptSockets({ server, requests }: Server) {
  server.on('upgrade', ({ headers, url }, socket) => {
    const accept = createHash('sha1')
      .update(`${headers['sec-websocket-key']}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`)
      .digest('base64');
    socket.write(
      `HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: ${accept}\r\n\r\n`,
    );
    socket.on('error', () => {});
    socket.on('data', (frame) => {
      if ((frame[0] & 15) === 1)
        requests.push({ method: 'MESSAGE', url, headers, body: '', at: 0 });
    });
  });
}

describe('exploring', () => {
  const shared = `<nav>${buttons({ Help: "fetch('/help.json'); tip.textContent = 'Ask the desk'" })}</nav><p id=tip></p>`;
  const records = [1, 2, 3, 4, 5].map((id) => `/record/${id}`);
  const routes = {
    '/': `<title>App</title>${linksTo(records)}
      <div role=tab id=second>Billing</div><p id=panel>Overview</p>
      <span id=opener>More</span><div id=menu hidden>
        <div style="cursor:pointer" id=reports>Reports</div><div role=menuitem id=people>People</div></div>
      <a href="javascript:void(location.href='/by-script')">Archive of 1999</a>
      ${buttons({ Window: "window.open('/' + 'window')", Idle: '' })}
      <x-card></x-card><iframe src=/frame></iframe>
      <script>
        second.addEventListener('click', async () => {
          panel.innerHTML = (await (await fetch('/billing.json')).json()).html;
        });
        opener = document.getElementById('opener');
        opener.addEventListener('mousedown', () => { menu.hidden = !menu.hidden; });
        document.addEventListener('click', ({ target }) => {
          if (!target.matches('#reports, #people')) return;
          history.pushState(null, '', '/' + target.id);
          document.body.textContent = target.id;
        });
        const root = document.querySelector('x-card').attachShadow({ mode: 'closed' });
        root.innerHTML = '<b>Flip</b><p></p>';
        root.firstChild.onclick = () => { root.lastChild.textContent = 'The back of the card'; };
      </script>`,
    '/frame': `${buttons({ Unfold: "this.after('Inside the frame')" })}`,
    '/billing.json': json({ html: 'Forty invoices <a href=/invoices>All</a>' }),
    '/help.json': json({}),
    ...Object.fromEntries(
      ['/invoices', '/reports', '/people', '/by-script', '/window'].map((path) => [
        path,
        `<p>${path}`,
      ]),
    ),
    ...Object.fromEntries(
      records.map((path, index) => [
        path,
        `${shared}<button id=more>Details</button>
         <script>more.onclick = () => more.after('Colour ${'red green blue pink grey'.split(' ')[index]}')</script>`,
      ]),
    ),
  };

  test('reaches tabs, menus and routes that no link names, and tries a shared control twice', async () => {
    const site = await serve(routes);
    const result = await ext.crawl(site.url(), EXPLORE);
    await site.close();

    expect(capturedPaths(result)).toEqual(
      [
        '/',
        '/by-script',
        '/frame',
        '/invoices',
        '/people',
        ...records,
        '/reports',
        '/window',
      ].sort(),
    );
    expect(entryAt(result, '/people')).toMatchObject({ source: 'explore', depth: 1 });
    const texts = await textsAt(result, '/');
    for (const shown of ['Forty invoices', 'The back of the card', 'Inside the frame']) {
      expect(texts[0]).not.toContain(shown);
      expect(texts.join()).toContain(shown);
    }
    expect(new Set(texts).size).toBe(texts.length);
    expect((await textsAt(result, '/record/5')).join()).toContain('Colour grey');
    expect(site.requests.filter(({ url }) => url === '/help.json')).toHaveLength(2);
    expect(result.responses.map(({ url }) => pathOf(url))).toContain('/billing.json');
  });

  test('when it is off nothing is clicked, and a site of few links and many controls suggests it', async () => {
    const site = await serve({ ...routes, '/': routes['/'].replace(linksTo(records), '') });
    const result = await ext.crawl(site.url(), NO_SURVEY);
    const plain = await ext.crawl(site.url('/invoices'), NO_SURVEY);
    await site.close();

    expect(capturedPaths(result)).toEqual(['/', '/frame']);
    expect(result.run.notices).toEqual([
      { kind: 'hint', text: expect.stringContaining('--explore') },
    ]);
    expect(plain.run.notices).toEqual([]);
  });

  test("an editor's buttons are left after a few, and what they write is no version", async () => {
    const keys = Object.fromEntries(
      [...'abcdefghij'].map((key) => [key, `text.value += '${key}'; fetch('/typed')`]),
    );
    const site = await serve({ '/': `<textarea id=text></textarea>${buttons(keys)}` });
    const { captures } = await ext.crawl(site.url(), EXPLORE);
    await site.close();
    expect(captures).toHaveLength(1);
    expect(site.requests.filter(({ url }) => url === '/typed')).toHaveLength(3);
  });

  test('a page whose controls never run out is left at a bound', async () => {
    const site = await serve({
      '/': `<script>
        let count = 0;
        const add = () => document.body.appendChild(
          Object.assign(document.createElement('button'), { textContent: 'Level ' + ++count, onclick: add }));
        onload = add;
      </script><body>`,
    });
    const result = await ext.crawl(site.url(), { ...EXPLORE, maxDuplicates: 3 });
    await site.close();
    expect(result.run.status).toBe('complete');
    expect(result.captures).toHaveLength(3);
    expect(await logOf(result)).toContain('most versions');
  });
});

describe('writes while exploring', () => {
  const graphql = (query) =>
    `fetch('/graphql', { method: 'POST', body: JSON.stringify({ query: '${query}' }) })`;
  const routes = {
    '/': `${linksTo(['/http', '/channels', '/local', '/worker-socket', '/relay'])}`,
    '/http': `<form id=f method=post action=/write/form><input name=a></form>
      <form id=g method=post action=/write/window target=_blank></form>
      <form id=h method=post action=/write/frame target=side></form><iframe name=side></iframe>
      <script>fetch('/read-on-load', { method: 'POST' })</script>
      ${buttons({
        One: "fetch('/write/fetch', { method: 'POST', keepalive: true })",
        Two: "const x = new XMLHttpRequest(); x.open('PUT', '/write/xhr'); x.send('a')",
        Three: "navigator.sendBeacon('/write/beacon', 'a')",
        Four: 'f.submit()',
        Five: 'g.submit()',
        Six: 'h.submit()',
        Seven: graphql('query Items { items(note: "mutation") { id } }'.replaceAll('"', '\\x22')),
        Eight: graphql('mutation Rename { rename(id: 1) }'),
        Nine: "fetch('/write/items/5/' + atob('ZGVsZXRl'))",
        Ten: "addEventListener('pagehide', () => navigator.sendBeacon('/write/leaving'))",
        Eleven: "setTimeout(() => fetch('/write/late', { method: 'PATCH' }), 150)",
        Twelve: "location.href = atob('L2xvZ291dA==')",
        'Sign out': "fetch('/write/named')",
        Save: "fetch('/write/by-get?n=1')",
      })}`,
    '/channels': `<script>
        const socket = new WebSocket('ws://' + location.host + '/write/socket');
        const send = socket.send.bind(socket);
        const worker = new Worker('/worker.js');
        const shared = new SharedWorker('/shared.js');
      </script>${buttons({
        Alpha: "send('a')",
        Beta: "const s = new WebSocket('ws://' + location.host + '/write/new-socket'); s.onopen = () => s.send('a')",
        Gamma: "worker.postMessage('a')",
        Delta: "shared.port.postMessage('a')",
      })}`,
    '/worker.js': `onmessage = () => {
      fetch('/write/worker', { method: 'POST' });
      const socket = new WebSocket('ws://' + location.host + '/write/worker-socket');
      socket.onopen = () => { socket.send('a'); socket.close(); };
    }`,
    '/shared.js': `onconnect = ({ ports }) => { ports[0].onmessage = () => fetch('/write/shared', { method: 'POST' }) }`,
    '/worker-socket': `<script>const worker = new Worker('/socket-worker.js'); worker.onmessage = () => document.body.append('Ready')</script>
      ${buttons({ Tell: "worker.postMessage('a')" })}`,
    '/socket-worker.js': `const socket = new WebSocket('ws://' + location.host + '/write/unstoppable');
      const send = socket.send.bind(socket);
      socket.onopen = () => postMessage('ready');
      onmessage = () => send('a');`,
    '/relay': buttons({
      Relay: "fetch('/write/relayed', { method: 'POST' })",
      Message: "navigator.serviceWorker.controller.postMessage('a')",
    }),
    '/install': `<script>navigator.serviceWorker.register('/sw.js')</script>`,
    '/sw.js': `onfetch = (event) => { if (event.request.url.includes('relayed')) event.respondWith(fetch(event.request)) };
      onmessage = () => fetch('/write/service-worker', { method: 'POST' });`,
    '/local': `<script>const strip = () => delete localStorage.token</script>${buttons({
      Door: "localStorage[atob('Y2xlYXI=')](); document.cookie = 'sid=; max-age=0'",
      Gate: "localStorage.token = 'other'; strip(); fetch('/read?' + localStorage.getItem('token'))",
    })}`,
    '/graphql': json({ data: { items: [] } }),
    '/read-on-load': json({}),
  };
  const writesAt = (site: Server) =>
    site.requests.filter(({ url, body }) => /^\/write|logout/.test(url) || body.includes('Rename'));

  test('none arrives, by any channel, while reads do; the blocked ones are listed', async () => {
    const site = await serve(routes);
    acceptSockets(site);
    const own = await ext.browser.newPage();
    await own.goto(site.url('/install'));
    await own.evaluate(async () => {
      localStorage.setItem('token', 'kept');
      // biome-ignore lint/suspicious/noDocumentCookie: the page under test deletes it this way
      document.cookie = 'sid=kept';
      await navigator.serviceWorker.ready;
    });
    const result = await ext.crawl(site.url(), EXPLORE);
    const stored = await own.evaluate(() => [localStorage.getItem('token'), document.cookie]);
    await own.close();
    await site.close();

    expect(writesAt(site)).toEqual([]);
    expect(stored).toEqual(['kept', 'sid=kept']);
    expect(site.requests.map(({ url }) => url)).toContain('/read?kept');
    const posts = site.requests.filter(({ method }) => method === 'POST');
    expect(posts.map(({ url }) => url)).toContain('/read-on-load');
    expect(posts.filter(({ body }) => body.includes('query Items'))).toHaveLength(1);

    const blocked = result.entries.filter(({ reason }) => reason === 'blocked-write');
    expect(blocked.map(({ url, detail }) => `${pathOf(url)} ${detail}`)).toEqual(
      expect.arrayContaining([
        '/write/fetch POST',
        '/write/xhr PUT',
        '/write/beacon POST',
        '/write/form POST',
        '/write/window POST',
        '/write/frame POST',
        '/write/late PATCH',
        '/write/worker POST',
        '/write/relayed POST',
        '/graphql POST Rename',
        '/write/socket WebSocket message',
        '/sw.js Service worker message',
      ]),
    );
    expect(entryAt(result, '/write/items/5/delete')).toMatchObject({ reason: 'command' });
    expect(entryAt(result, '/logout')).toMatchObject({ reason: 'sign-out' });
    const log = await logOf(result);
    expect(log).toMatch(/Did not click "Sign out"/);
    expect(log).toMatch(/\/worker-socket: .*cannot be stopped/);
  });

  test('an allowed operation, URL or postback target goes through', async () => {
    const site = await serve({
      '/': `<form id=f method=post action=/grid><input type=hidden name=__EVENTTARGET></form>${buttons(
        {
          Rename: graphql('mutation Rename { rename(id: 1) }'),
          Other: graphql('mutation Other { other }'),
          Search: "fetch('/search', { method: 'POST' })",
          Next: "f.__EVENTTARGET.value = 'Grid$Pager'; f.submit()",
          Stamp: "f.__EVENTTARGET.value = 'Stamp'; f.submit()",
        },
      )}`,
      '/grid': '<p>Page two',
    });
    const allow = ['/^Rename$/', '/search', 'Grid$Pager'];
    const result = await ext.crawl(site.url(), { ...EXPLORE, allow, submitForms: 'off' });
    await site.close();
    const posts = site.requests.filter(({ method }) => method === 'POST');
    expect(posts.map(({ url, body }) => url + body)).toEqual([
      '/graphql{"query":"mutation Rename { rename(id: 1) }"}',
      '/search',
      '/grid__EVENTTARGET=Grid%24Pager',
    ]);
    expect(capturedPaths(result)).toContain('/grid');
    expect(result.entries.map(({ detail }) => detail)).toContain('POST Stamp');
    expect(await logOf(result)).not.toContain('Stopped exploring');
  });
});
