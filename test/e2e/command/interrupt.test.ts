import { afterAll, describe, expect, test } from 'vitest';
import { serve } from '../../fixtures/server';
import { createWorkplace } from '../support/command';
import { capturedPaths } from './zip';

const PAGES = ['/0', '/1', '/2', '/3', '/4', '/5'];
const held = new Map();

/** A chain of pages. One that is in `held` is answered when its promise resolves. */
const site = await serve(async ({ url }, response) => {
  if (!PAGES.includes(url)) return response.writeHead(404).end();
  await held.get(url);
  const next = PAGES[PAGES.indexOf(url) + 1] ?? '/0';
  response.end(`<title>Page ${url}</title><a href="${next}">Next</a>`);
});
const place = await createWorkplace();
afterAll(() => Promise.all([place.close(), site.close()]));

async function startAndHoldAt(path: string, args: string[]) {
  let release: () => void;
  held.set(
    path,
    new Promise<void>((resolve) => {
      release = resolve;
    }),
  );
  const command = place.start(args);
  await expect.poll(() => site.requests.some(({ url }) => url === path)).toBe(true);
  return { ...command, release };
}

describe('a run', () => {
  test('holds its profile, and at Ctrl-C is exported as far as it got', async () => {
    const crawl = await startAndHoldAt('/1', [
      'crawl',
      site.url('/0'),
      '--out',
      'part.zip',
      '--timeout',
      '600',
    ]);
    const second = await place.run('runs');
    expect(second).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/^dragline: .* is in use .*\n$/),
    });

    crawl.child.kill('SIGINT');
    await expect.poll(() => crawl.output.stderr).toContain('Pausing');
    crawl.release();
    const { code, stdout } = await crawl.ended;
    expect(stdout).toMatch(/^Paused: .*dragline resume/s);
    expect(stdout).toContain(`--profile ${place.profile} --browser ${place.browser}`);
    expect(code).toBe(130);
    expect(await capturedPaths(place.path('part.zip'))).toEqual(['/0', '/1']);
  });

  test('outlives a killed command, and resumes to the end with each page once', async () => {
    const resumed = await startAndHoldAt('/4', ['resume']);
    resumed.child.kill('SIGKILL');
    await resumed.ended;
    resumed.release();

    // The orphaned browser takes a moment to notice and leave.
    await expect.poll(() => place.run('resume', '--out', 'whole.zip')).toMatchObject({ code: 0 });
    expect(await capturedPaths(place.path('whole.zip'))).toEqual(PAGES);
    expect(site.requests.filter(({ url }) => url === '/0')).toHaveLength(1);
  });
});
