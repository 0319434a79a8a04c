import { once } from 'node:events';
import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { profileOf } from '../../../cli/browser/start';
import { serve } from '../../fixtures/server';
import { createWorkplace } from '../support/command';
import { capturedPaths } from './zip';

const SIGN_IN_FORM =
  '<title>Sign in</title><form method="post"><input name="user"><input type="password" name="password"><button>Sign in</button></form>';

/** Going to /enter stands for signing in by hand: it sets a cookie that dies with the browser. */
const site = await serve(({ url, headers }, response) => {
  if (url === '/enter') response.setHeader('set-cookie', 'visitor=known');
  else if (url === '/login') return response.end(SIGN_IN_FORM);
  else if (!headers.cookie) return response.writeHead(302, { location: '/login' }).end();
  else if (!['/a', '/b'].includes(url)) return response.writeHead(404).end();
  response.end(
    `<title>${url}</title><a href="/a">A</a> <a href="/b">B</a><script>fetch('/seen')</script>`,
  );
});
const place = await createWorkplace();
afterAll(() => Promise.all([place.close(), site.close()]));

const isSignedIn = () => site.requests.some(({ headers }) => headers.cookie);

describe('signing in', () => {
  test('--sign-in waits for Enter, then crawls in the same browser', async () => {
    const crawl = place.start(['crawl', site.url('/enter'), '--sign-in', '--out', 'in.zip']);
    await expect.poll(isSignedIn).toBe(true);
    expect(crawl.output.stderr).toContain('press Enter');
    expect(site.requests.map(({ url }) => url)).not.toContain('/a');

    crawl.child.stdin.write('\n');
    expect(await crawl.ended).toMatchObject({ code: 0 });
    expect(await capturedPaths(place.path('in.zip'))).toEqual(['/a', '/b', '/enter']);
  });

  describe('in the browser that open left running', () => {
    const addressFile = join(profileOf(place.browser, place.profile), 'DraglineControl');
    let open: ReturnType<typeof place.start>;
    beforeAll(async () => {
      site.requests.length = 0;
      open = place.start(['open']);
      await once(open.child.stdout, 'data');
    });

    test('a crawl that meets the sign-in with nobody to ask exits with 3', async () => {
      const { code, stderr } = await place.run('crawl', site.url('/a'), '--quiet');
      expect(stderr).toMatch(/^dragline: A sign-in is needed\..*--sign-in.*\n$/);
      expect(code).toBe(3);
    });

    test("a crawl has that browser's sign-in, and goes on past a raised page limit", async () => {
      await place.run('open', site.url('/enter'));
      await expect.poll(isSignedIn).toBe(true);
      const first = await place.run('crawl', site.url('/a'), '--max-pages', '1', '--out', 'a.zip');
      expect(first).toMatchObject({ code: 0, stdout: expect.stringContaining('--max-pages') });
      expect(await capturedPaths(place.path('a.zip'))).toEqual(['/a']);

      expect(await place.run('resume')).toMatchObject({
        code: 2,
        stderr: expect.stringContaining('page limit'),
      });
      expect(await place.run('resume', '--max-pages', '9', '--out', 'a.zip')).toMatchObject({
        code: 0,
      });
      expect(await capturedPaths(place.path('a.zip'))).toEqual(['/a', '/b']);
    });

    test('runs are listed, and exported by their ID', async () => {
      const runs = JSON.parse((await place.run('runs', '--json')).stdout);
      expect(runs.map(({ counts }) => counts.captured)).toEqual([2, 0, 3]);
      expect((await place.run('runs')).stdout).toMatch(
        new RegExp(`^${runs[2].id} .* Complete +3 `, 'm'),
      );

      await place.run('export', runs[2].id, '--out', 'first.zip');
      expect(await capturedPaths(place.path('first.zip'))).toEqual(['/a', '/b', '/enter']);
      expect(await place.run('export', 'none', '--out', 'none.zip')).toMatchObject({ code: 2 });
      expect(await place.run('export', runs[1].id, '--out', 'none.zip')).toMatchObject({ code: 1 });
      expect(existsSync(place.path('none.zip'))).toBe(false);
    });

    test('the way in is closed to other users and to a wrong key', async () => {
      const address = JSON.parse(readFileSync(addressFile, 'utf8'));
      for (const path of [place.profile, addressFile, dirname(address.socketPath)]) {
        expect(statSync(path).mode & 0o077).toBe(0);
      }
      writeFileSync(addressFile, JSON.stringify({ ...address, key: 'wrong' }));
      expect(await place.run('runs')).toMatchObject({ code: 1, stdout: '' });
    });

    test('Ctrl-C closes it and leaves nothing behind', async () => {
      const { socketPath } = JSON.parse(readFileSync(addressFile, 'utf8'));
      open.child.kill('SIGINT');
      expect(await open.ended).toMatchObject({ code: 0 });
      expect([addressFile, dirname(socketPath)].filter(existsSync)).toEqual([]);
    });
  });
});
