import { PNG } from 'pngjs';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { longPage } from '../fixtures/long-pages';
import { type Server, serve } from '../fixtures/server';
import { type Extension, launchExtension } from './support/extension';
import { endRecordings, record, recordTab } from './support/recording';

const PROSE = longPage('prose', 12_000);
const NO_PICTURES = { screenshots: 'off' };

const PAGES = {
  '/restless': `<p id=clock></p><p id=count></p><p id=nonce></p><i id=spinner>|</i>
    <input type=hidden id=hidden><button id=go onclick="word.textContent='Approved'">Go</button>
    <button id=undo onclick="word.textContent='Open'">Undo</button><p id=word>Open</p>
    <script>
      let ticks = 0;
      setInterval(() => {
        clock.textContent = new Date().toLocaleTimeString('en');
        count.textContent = ++ticks;
        nonce.textContent = hidden.value = Math.random().toString(36);
        spinner.style.rotate = ticks * 10 + 'deg';
      }, 100);
    </script>`,
  '/large': `<style>.pane{display:none}.pane.on{display:block}</style>
    <button id=tab onclick="pane.classList.toggle('on')">Tab</button><p id=pane class=pane>Pane</p>
    <button id=unhide onclick="note.hidden=false">Note</button><p id=note hidden>A note</p>
    <button id=ask onclick="dialog.show()">Ask</button><dialog id=dialog>Sure?</dialog>
    <button id=slow onclick="setTimeout(() => word.textContent='Approved', 700)">Slow</button>
    <p id=word>Open</p><div id=host></div><div id=box style="overflow:auto;height:9px"><p>Tall</p></div>
    <script>
      const root = host.attachShadow({ mode: 'closed' });
      root.innerHTML = '<button style="width:100%">Inner</button>';
      root.firstChild.onclick = () => (root.firstChild.textContent = 'Pressed');
    </script>${PROSE}`,
  '/quick': `<button id=next onclick="step.textContent='Step ' + ++this.value">Next</button>
    <p id=step>Step 0</p><a id=leave href=/elsewhere>Leave</a>`,
  '/elsewhere': '<p>Elsewhere</p><input id=remark>',
  '/routes': `<a id=anchor href=#end>End</a> <a id=hash href=#/inbox>Inbox</a>
    <button id=push onclick="view.textContent='Orders view';history.pushState(0,'','/routes/orders')">Go</button>
    <p id=view>Home view</p><p id=end>End</p>
    <script>onhashchange = () => location.hash === '#/inbox' && (view.textContent = 'Inbox view')</script>`,
  '/recycled': `<div id=list style="height:200px;overflow:auto"><div style="height:20000px">
    <div id=rows style="position:sticky;top:0"></div></div></div>${PROSE}
    <script>
      for (let at = 0; at < 10; at++) rows.append(document.createElement('div'));
      const draw = () => [...rows.children].forEach((row, at) => {
        const number = Math.floor(list.scrollTop / 20) + at;
        row.textContent = 'Customer ' + number + ' owes ' + number * 7;
      });
      list.onscroll = draw;
      draw();
    </script>`,
  '/pager': (_, response, body) => {
    const page = Number(new URLSearchParams(body).get('page') ?? 1);
    response.end(`<form method=post><button name=page value=${page + 1}>Next</button></form>
      <p>Sheet ${page}</p>${PROSE}`);
  },
  '/frameset':
    '<frameset cols="30%,*"><frame src=/menu name=menu><frame src=/part?1 name=main></frameset>',
  '/menu':
    '<a id=two href=/part?2 target=main>Two</a> <a id=three href=/part?3 target=main>Three</a>',
  '/part': (request, response) => response.end(`<p>Part ${request.url.at(-1)}</p>${PROSE}`),
};

let ext: Extension;
let server: Server;

beforeAll(async () => {
  [ext, server] = await Promise.all([launchExtension(), serve(PAGES)]);
});
afterEach(() => endRecordings(ext));
afterAll(() => Promise.all([ext.close(), server.close()]));

test('a clock, a nonce and a spinner make no version, and A, B, A make two', async () => {
  const { page, saved, stop } = await record(ext, server.url('/restless'), NO_PICTURES);
  await page.waitForFunction('ticks > 30');
  await page.click('#go');
  await saved();
  await page.click('#undo');
  const { versions } = await stop();
  expect(versions.map(({ text }) => text.split('\n').at(-1))).toEqual(['Open', 'Approved']);
});

test('each small change that the user makes to a large page is a version with a picture', async () => {
  const page = await ext.browser.newPage();
  await page.goto(server.url('/large'));
  const width = () => page.$$eval('html, #box', (all) => all.map((it) => it.clientWidth));
  const widthBesideScrollbar = await width();
  const { saved, shows, stop } = await recordTab(ext, page);
  for (const control of ['#tab', '#unhide', '#host', '#slow', '#ask']) {
    await page.click(control);
    if (control === '#slow') await shows('Approved');
    await saved();
  }
  const { versions, entries } = await stop();
  expect(entries).toMatchObject([{ outcome: 'captured', source: 'recorded', status: 200 }]);
  const shown = versions.map(
    ({ text }) => text.match(/A note|Sure|Approved|Pressed/g)?.length ?? 0,
  );
  expect(shown).toEqual([0, 0, 1, 2, 3, 4]);
  for (const { difference } of versions.slice(1)) expect(difference).toBeLessThan(0.5);
  expect(await width()).toEqual(widthBesideScrollbar);
  const pictures = await Promise.all(versions.map(({ screenshot }) => ext.body(screenshot)));
  const height = await page.evaluate(() => document.documentElement.scrollHeight);
  expect(PNG.sync.read(pictures[5]).height).toBeCloseTo(height, -1);
  expect(new Set(versions.map(({ screenshot }) => screenshot)).size).toBe(6);
});

test('states that the user leaves straight away are kept, also when the tab closes', async () => {
  const { page, runId, saved, versions } = await record(ext, server.url('/quick'), NO_PICTURES);
  await page.click('#next');
  await page.click('#next');
  await Promise.all([page.waitForNavigation(), page.click('#leave')]);
  await saved();
  await page.type('#remark', 'Last words');
  await page.close({ runBeforeUnload: true });
  expect((await ext.waitForRun(runId)).run.status).toBe('complete');
  const shown = (await versions()).map(
    ({ text }) => text.match(/Step \d|Elsewhere(\nLast words)?/)[0],
  );
  expect(shown).toEqual(['Step 0', 'Step 1', 'Step 2', 'Elsewhere', 'Elsewhere\nLast words']);
});

test('routes are pages of their own, and an anchor is not', async () => {
  const { page, stop } = await record(ext, server.url('/routes'), NO_PICTURES);
  await page.click('#anchor');
  await page.click('#hash');
  await page.waitForFunction(() => document.querySelector('#view').textContent === 'Inbox view');
  await page.click('#push');
  const { versions, entries } = await stop();
  const paths = ['/routes', '/routes#/inbox', '/routes/orders'];
  expect(entries.map(({ url }) => url)).toEqual(paths.map((path) => server.url(path)));
  expect(versions.map(({ text }) => text.match(/(\w+) view/)[1])).toEqual([
    'Home',
    'Inbox',
    'Orders',
  ]);
});

test('a list that recycles its rows yields versions as it is scrolled', async () => {
  const { page, shows, stop } = await record(ext, server.url('/recycled'), NO_PICTURES);
  for (const first of [100, 200]) {
    await page.$eval('#list', (list, top) => list.scrollTo(0, top), first * 20);
    await shows(`Customer ${first} `);
  }
  expect((await stop()).versions).toHaveLength(3);
});

test('each screen of a pager and of a frameset is kept, whatever the limits', async () => {
  const limits = { ...NO_PICTURES, maxDuplicates: 1, minDifference: 50 };
  const { page, shows, saved, stop } = await record(ext, server.url('/pager'), limits);
  for (const sheet of [2, 3]) {
    await Promise.all([page.waitForNavigation(), page.click('button')]);
    await shows(`Sheet ${sheet}`);
  }
  await page.goto(server.url('/frameset'));
  await shows('Part 1');
  const menu = await page.waitForFrame(server.url('/menu'));
  for (const [link, text] of Object.entries({ '#two': 'Part 2', '#three': 'Part 3' })) {
    await menu.click(link);
    await shows(text);
  }
  await saved();
  const { versions } = await stop();
  expect(
    versions.map(({ text, version }) => `${version} ${text.match(/(Sheet|Part) \d/)?.[0]}`),
  ).toEqual([...['1 Sheet 1', '2 Sheet 2', '3 Sheet 3'], ...['1 Part 1', '2 Part 2', '3 Part 3']]);
});

test('the maximum is shown when it is reached, and Capture now goes past it', async () => {
  const recording = await record(ext, server.url('/quick'), { ...NO_PICTURES, maxDuplicates: 2 });
  const { page, runId } = recording;
  await page.click('#next');
  await page.click('#next');
  await expect.poll(() => recording.state(page)).toBe('at-limit');
  await ext.send('record.captureNow', { runId });
  const { versions, run } = await recording.stop();
  expect(versions.map(({ text }) => text.match(/Step (\d)/)[1])).toEqual(['0', '1', '2']);
  expect(run.notices).toMatchObject([{ text: expect.stringContaining('limit of 2 versions') }]);
});

test.each([{ duplicates: false }, { minDifference: 50 }])(
  '%j keeps one version',
  async (settings) => {
    const { page, stop } = await record(ext, server.url('/quick'), { ...NO_PICTURES, ...settings });
    await page.click('#next');
    expect((await stop()).versions).toHaveLength(1);
  },
);
