import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { serveHeldSite } from '../../fixtures/held-site';
import { press, sees } from '../support/controls';
import { launchExtension } from '../support/extension';

const DAY = 86_400_000;

test('after a restart a missed schedule runs once, and the interrupted run is offered', async () => {
  const profile = mkdtempSync(join(tmpdir(), 'dragline-restart-'));
  const site = await serveHeldSite();
  let ext = await launchExtension({ profile });
  onTestFinished(async () => {
    await Promise.all([ext.close(), site.close()]);
    rmSync(profile, { recursive: true, force: true, maxRetries: 5 });
  });

  site.hold();
  const cut = await ext.send('run.start', {
    name: 'Cut short',
    urls: [site.url()],
    settings: { timeout: 600 },
  });
  await expect.poll(() => site.hits('/reports/')).toBeGreaterThan(0);
  const schedule = { every: 'day', nextAt: Date.now() + DAY };
  const { id } = await ext.send('workflow.save', {
    plan: { urls: [site.url('/about')] },
    schedule,
  });
  // As if the browser then stayed closed for days: the store changes, and no alarm goes off.
  await ext.page.evaluate(
    // Async, because Firefox does not wait for a promise of Dexie's own kind.
    async (id, at) => await dragline.db.workflows.update(id, { 'schedule.nextAt': at }),
    id,
    Date.now() - 3.5 * DAY,
  );
  await ext.close();
  site.release();

  ext = await launchExtension({ profile });
  await expect
    .poll(() => ext.send('run.list'))
    .toMatchObject([
      { workflowId: id, status: 'complete' },
      { id: cut.id, status: 'paused' },
    ]);
  const panel = await ext.browser.newPage();
  await panel.goto(ext.url('sidepanel.html'));
  await press(panel, 'I understand');
  await sees(panel, 'Paused', '[aria-label="Unfinished runs"]');
  await press(panel, 'Resume Cut short');
  const { run, entries } = await ext.waitForRun(cut.id);
  expect(run.status).toBe('complete');
  const missed = entries.filter(
    ({ url, outcome }) => outcome !== 'captured' && /about|reports|archive/.test(url),
  );
  expect(missed).toEqual([]);
  expect(run.counts.captured).toBe(9);
});
