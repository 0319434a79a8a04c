import { writeFileSync } from 'node:fs';
import { afterAll, expect, test } from 'vitest';
import { readZip } from '../../fixtures/read-zip';
import { serve } from '../../fixtures/server';
import { createWorkplace } from '../support/command';

const SESSION = 'q7Zk2Lw9Xc4Vb8Nm1Rt5';
const TOKEN = 'h3Js8Dk1Pq6Wx0Ty4Ub9';
const place = await createWorkplace();
const site = await serve(({ url, headers }, response) => {
  if (!headers.cookie?.includes(`sid=${SESSION}`)) return response.writeHead(401).end('Who?');
  if (url === '/api') return response.end('ok');
  response.end(`<title>In</title><a href="/next">Next</a><p>${SESSION}</p><script>
    fetch('/api', { headers: { authorization: 'Bearer ' + localStorage.token } });
    localStorage.token = 'refreshed';
  </script>`);
});
afterAll(() => Promise.all([place.close(), site.close()]));

test('--cookies signs in with cookies and local storage, which reach no export', async () => {
  const cookie = { name: 'sid', value: SESSION, domain: '.app.test', httpOnly: true };
  const origin = site.url('', 'www.app.test');
  const state = {
    cookies: [
      { ...cookie, sameSite: 'None' },
      { ...cookie, name: 'huge', value: 'x'.repeat(5000) },
    ],
    origins: [{ origin, localStorage: [{ name: 'token', value: TOKEN }] }],
  };
  writeFileSync(place.path('state.json'), JSON.stringify(state));
  const flags = '--cookies state.json --out a.zip --quiet'.split(' ');
  const { code, stderr } = await place.run('crawl', origin, ...flags);

  expect({ code, stderr }).toEqual({
    code: 0,
    stderr: 'state.json: The browser did not take huge (.app.test).\n',
  });
  const calls = site.requests.filter(({ url }) => url === '/api');
  expect(calls.map(({ headers }) => headers.authorization)).toEqual([
    `Bearer ${TOKEN}`,
    'Bearer refreshed',
  ]);
  const exported = [...(await readZip(place.path('a.zip'))).values()].join();
  expect(exported).toContain('<title>In</title>');
  expect(exported).not.toMatch(new RegExp(`${SESSION}|${TOKEN}`));
});
