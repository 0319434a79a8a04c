import { afterAll, expect, test } from 'vitest';
import { serve } from '../../fixtures/server';
import { launchExtension } from '../support/extension';

const extension = await launchExtension();
const ownAgent = await extension.browser.userAgent();
const ownTab = await extension.browser.newPage();
const elsewhere = await serve({ '/': '<title>Mine</title>' });
const site = await serve({
  // The user browses while the run is under way.
  '/': async (_, response) => {
    await ownTab.goto(elsewhere.url());
    response.end(`<link rel="stylesheet" href="/style.css"><iframe src="${site.url('/frame', 'frame.test')}"></iframe>
      <script>document.title = '[' + navigator.userAgent + ']'; fetch('/data.json')</script>`);
  },
  '/frame': '<img src="/framed.svg">',
  '/framed.svg': '<svg xmlns="http://www.w3.org/2000/svg"/>',
  '/style.css': 'p {}',
  '/data.json': '{}',
});
afterAll(() => Promise.all([extension.close(), site.close(), elsewhere.close()]));

async function crawlAs(userAgent: string, settings = {}) {
  site.requests.length = 0;
  elsewhere.requests.length = 0;
  const { captures } = await extension.crawl(site.url(), { userAgent, timeout: 120, ...settings });
  const requests = site.requests.filter(({ url }) => url !== '/favicon.ico');
  expect(requests.map(({ url }) => url)).toEqual(
    expect.arrayContaining(['/', '/style.css', '/robots.txt']),
  );
  expect(elsewhere.requests[0].headers['user-agent']).toBe(ownAgent);
  return {
    title: captures[0].title,
    requests,
    agents: [...new Set(requests.map(({ headers }) => headers['user-agent']))],
  };
}

test("the chosen agent is in all of a run's requests and scripts, and not in the user's", async () => {
  const { title, requests, agents } = await crawlAs('ie');
  expect(agents).toEqual([expect.stringContaining('Trident/7.0')]);
  expect(title).toBe(`[${agents[0]}]`);
  expect(requests.map(({ url }) => url)).toEqual(
    expect.arrayContaining(['/data.json', '/framed.svg']),
  );
  expect(requests.filter(({ headers }) => headers['sec-ch-ua'])).toEqual([]);
});

test('"none" sends no agent from a tab', async () => {
  expect((await crawlAs('none')).agents).toEqual([undefined]);
});

test.each([
  ['dragline', expect.stringMatching(/Dragline\/\d/)],
  ['netscape', expect.stringContaining('Netscape/')],
  ['Audit (team 4)', 'Audit (team 4)'],
  ['none', undefined],
  ['browser', ownAgent],
])('without rendering, "%s" arrives as chosen', async (choice, agent) => {
  expect((await crawlAs(choice, { render: false })).agents).toEqual([agent]);
});
