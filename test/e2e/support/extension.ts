import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { gunzipSync } from 'node:zlib';
import { BRIDGE_URL } from '../../../cli/browser/bridge-page';
import { provideChromium } from '../../../cli/browser/choose';
import { launchChromium } from '../../../cli/browser/launch';
import { saveExport } from '../../../cli/output/save-export';
import { CHROMIUM_EXTENSION_ID } from '../../../lib/browser/identity';
import { FORMATS } from '../../../lib/export/catalog';
import { hasEnded } from '../../../lib/run/status';
import type { Capture, Entry, ExportFormat, Run, StoredResponse } from '../../../lib/store/records';

export const EXTENSION_FOLDER = resolve(import.meta.dirname, '../../../.output/chrome-mv3');

/** `*.test` is this machine, and no other name or address outside it can be reached. */
export const LOOPBACK_ONLY = [
  '--host-resolver-rules=MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.*',
];

/** Starts headless Chromium with the built extension, and background throttling as users have it. */
export async function launchExtension(
  options: { profile?: string; args?: string[]; extension?: string } = {},
) {
  const scratch = mkdtempSync(join(tmpdir(), 'dragline-test-'));
  const profile = options.profile ?? join(scratch, 'profile');
  const { browser, bridge } = await launchChromium({
    executable: await provideChromium(console.error),
    extension: options.extension ?? EXTENSION_FOLDER,
    profile,
    headed: false,
    args: [...LOOPBACK_ONLY, ...(options.args ?? [])],
  });
  const page = await browser.newPage();
  await page.goto(BRIDGE_URL);
  const send = bridge.send.bind(bridge) as typeof bridge.send;

  /** Rows of a store table. Bytes arrive as Buffers. */
  async function table(name: string, runId?: string) {
    const json = await page.evaluate(
      async (name, runId) => {
        const rows = await globalThis.dragline.db.table(name).toArray();
        return JSON.stringify(
          rows.filter((row) => !runId || (row.runId ?? row.owner ?? row.id) === runId),
          (_, value) => (value instanceof Uint8Array ? { $bytes: value.toBase64() } : value),
        );
      },
      name,
      runId,
    );
    return JSON.parse(json, (_, value) =>
      value?.$bytes === undefined ? value : Buffer.from(value.$bytes, 'base64'),
    );
  }

  async function body(hash: string) {
    const { data, compressed } = await page.evaluate(async (hash) => {
      const { data, compressed } = await globalThis.dragline.db.bodies.get(hash);
      return { data: data.toBase64(), compressed };
    }, hash);
    const bytes = Buffer.from(data, 'base64');
    return compressed ? gunzipSync(bytes) : bytes;
  }

  /** Waits until a run has ended, or `isThere`, and gives its records. */
  async function waitForRun(runId: string, isThere = (run: Run) => hasEnded(run.status)) {
    for (; ; await sleep(50)) {
      const [run] = (await table('runs', runId)) as Run[];
      if (!isThere(run)) continue;
      return {
        run,
        entries: ((await table('entries', runId)) as Entry[]).sort((a, b) => a.order - b.order),
        captures: (await table('captures', runId)) as Capture[],
        responses: (await table('responses', runId)) as StoredResponse[],
      };
    }
  }

  /** Crawls with nobody to ask, until the run ends or pauses. */
  async function crawl(urls: string | string[], settings = {}, more = {}) {
    const { id } = await send('run.start', {
      urls: [urls].flat(),
      settings,
      unattended: true,
      ...more,
    });
    return waitForRun(id, ({ status }) => hasEnded(status) || status === 'paused');
  }

  /** Exports as the command does. The files go when the browser is closed. */
  async function exportRun(runId: string, format: ExportFormat, more = {}) {
    const path = join(mkdtempSync(join(scratch, 'export-')), `export${FORMATS[format].ending}`);
    const files = await saveExport(bridge, { runId, format, ...more }, path);
    return files.map((file) => file.path);
  }

  return {
    browser,
    bridge,
    page,
    profile,
    /** The address of one of the extension's own pages. */
    url: (path: string) => `chrome-extension://${CHROMIUM_EXTENSION_ID}/${path.replace(/^\//, '')}`,
    send,
    table,
    body,
    waitForRun,
    crawl,
    exportRun,
    async close() {
      await browser.close();
      rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}

export type Extension = Awaited<ReturnType<typeof launchExtension>>;
