import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { type Server, serve } from '../fixtures/server';
import { type Extension, launchExtension } from './support/extension';
import { capturedPaths, entryAt, NO_SURVEY, redirectTo } from './support/results';

const SIGN_OUTS = {
  '/logout': '<a href=/logout>Leave</a>',
  '/s/icon': '<a href=/s/icon aria-label="Sign out"><svg></svg></a>',
  '/s/class': '<a href=/s/class><i class="fa fa-sign-out"></i></a>',
  '/index.php?do=logoff': '<a href="/index.php?do=logoff">Bye</a>',
  '/s/de': '<a href=/s/de>Abmelden</a>',
  '/s/fr': '<a href=/s/fr>Déconnexion</a>',
  '/s/ru': '<a href=/s/ru>Выйти</a>',
  '/s/ja': '<a href=/s/ja>ログアウト</a>',
  '/s/twice': '<a href=/s/twice>Ada</a> <a href="/s/twice#top" title="Log out"></a>',
  '/s/window': `<button onclick="window.open('/s/window')">Log out</button>`,
};
const COMMANDS = {
  '/items/5/delete': '<a href=/items/5/delete>Go</a>',
  '/c/label?n=5': '<a href="/c/label?n=5">Remove</a>',
  '/c/token?_wpnonce=a1': '<a href="/c/token?_wpnonce=a1">Go</a>',
  '/c/confirm': `<a href=/c/confirm onclick="return confirm('Sure?')">Go</a>`,
  '/c/method': '<a href=/c/method data-method=delete>Go</a>',
  '/c/form?action=purge': '<form action=/c/form><input name=action value=purge></form>',
};
const ARTICLES = {
  '/help/how-to-sign-out': 'How to sign out',
  '/docs/delete-account.html': 'Delete account',
  '/wiki/Delete_key': 'Delete key',
  '/search?q=delete': 'More on this',
};
const PAGES: Record<string, string> = {
  '/': `${Object.values({ ...SIGN_OUTS, ...COMMANDS }).join('\n')}
    ${Object.entries(ARTICLES).map(([path, text]) => `<a href="${path}">${text}</a>`)}
    <form method=post action=/c/post><input name=note value=a><button>Add</button></form>
    <button onclick="location.href = '/s/script'">Sign out</button>
    <script>function leave() { location.href = '/s/function'; }</script>
    <a href=/old>Old</a> <a href=/moved>Moved</a>`,
  '/moved': '<meta http-equiv=refresh content="0; url=/account/signout">',
  ...ARTICLES,
};

let ext: Extension;
beforeAll(async () => {
  ext = await launchExtension();
});
afterAll(() => ext.close());

/** Whatever is no page of this site changes its state. */
const serveApplication = () =>
  serve((request, response) =>
    request.url === '/old'
      ? redirectTo('/users/sign_out')(request, response)
      : response.end(PAGES[request.url] ?? 'Done'),
  );
const changesAt = ({ requests }: Server) =>
  requests
    .filter(({ url }) => !(url in PAGES) && url !== '/old' && url !== '/favicon.ico')
    .map(({ method, url }) => `${method} ${url}`);

describe.each([
  ['in tabs', { ...NO_SURVEY }],
  ['without rendering', { ...NO_SURVEY, render: false }],
])('%s', (_, mode) => {
  test('no sign-out or command is sent, each is listed, and articles about them are captured', async () => {
    const site = await serveApplication();
    const result = await ext.crawl(site.url(), mode);
    await site.close();

    expect(changesAt(site)).toEqual([]);
    const reasonsOf = (paths: object) =>
      Object.keys(paths).map((path) => [path, entryAt(result, path)?.reason]);
    expect(reasonsOf(SIGN_OUTS)).toEqual(Object.keys(SIGN_OUTS).map((path) => [path, 'sign-out']));
    expect(reasonsOf(COMMANDS)).toEqual(Object.keys(COMMANDS).map((path) => [path, 'command']));
    expect(entryAt(result, '/old')).toMatchObject({ outcome: 'skipped', reason: 'sign-out' });
    expect(entryAt(result, '/c/post')).toMatchObject({ outcome: 'skipped', reason: 'post-form' });
    expect(capturedPaths(result)).toEqual(expect.arrayContaining(Object.keys(ARTICLES)));
  });

  test('a command is sent once it is allowed or approved, and no other with it', async () => {
    const site = await serveApplication();
    const result = await ext.crawl(site.url(), { ...mode, allow: ['/c/token'] });
    expect(changesAt(site)).toEqual(['GET /c/token?_wpnonce=a1']);

    const runId = result.run.id;
    await ext.send('run.requeue', { runId, keys: [entryAt(result, '/items/5/delete').key] });
    const approved = await ext.waitForRun(runId);
    await site.close();
    expect(changesAt(site).slice(1)).toEqual(['GET /items/5/delete']);
    expect(entryAt(approved, '/items/5/delete')?.outcome).toBe('captured');
  });
});
