import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { gunzipSync } from 'node:zlib';
import { provideChromium } from '../../../cli/browser/choose';
import { FIREFOX_ORIGIN } from '../../../cli/browser/firefox/bridge-tab';
import { launchChromium } from '../../../cli/browser/launch';
import { saveExport } from '../../../cli/output/save-export';
import { CHROMIUM_EXTENSION_ID } from '../../../lib/browser/identity';
import { FORMATS } from '../../../lib/export/catalog';
import { hasEnded } from '../../../lib/run/status';
import type { Capture, Entry, ExportFormat, Run, StoredResponse } from '../../../lib/store/records';
import { IN_FIREFOX, launchTestFirefox } from './firefox';

export const EXTENSION_FOLDER = resolve(
  import.meta.dirname,
  '../../../.output',
  IN_FIREFOX ? 'firefox-mv3' : 'chrome-mv3',
);
const ORIGIN = IN_FIREFOX ? FIREFOX_ORIGIN : `chrome-extension://${CHROMIUM_EXTENSION_ID}`;

/** `*.test` is this machine, and no other name or address outside it can be reached. */
export const LOOPBACK_ONLY = [
  '--host-resolver-rules=MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.*',
];

function saveDownloadsIn(folder: string, profile: string) {
  const path = join(profile, 'Default/Preferences');
  if (existsSync(path)) return;
  mkdirSync(join(profile, 'Default'), { recursive: true });
  writeFileSync(path, JSON.stringify({ download: { default_directory: folder } }));
}

/** Starts the project's browser, headless, with the built extension, and throttling as users have it. */
export async function launchExtension(
  options: { profile?: string; args?: string[]; extension?: string } = {},
) {
  const scratch = mkdtempSync(join(tmpdir(), 'dragline-test-'));
  const profile = options.profile ?? join(scratch, 'profile');
  const downloads = join(profile, 'Downloads');
  mkdirSync(downloads, { recursive: true });
  if (!IN_FIREFOX) saveDownloadsIn(downloads, profile);
  const { extension = EXTENSION_FOLDER, args = [] } = options;
  const { browser, bridge, inWindow } = IN_FIREFOX
    ? await launchTestFirefox({
        profile,
        extension,
        downloads,
        trustsAnyCertificate: args.some((flag) => flag.startsWith('--ignore-certificate-errors')),
      })
    : await launchChromium({
        executable: await provideChromium(console.error),
        extension,
        profile,
        headed: false,
        args: [...LOOPBACK_ONLY, ...args],
      });
  const page = await browser.newPage();
  await page.goto(`${ORIGIN}/bridge.html`);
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
      const { data, compressed } = await globalThis.dragline.db.storedBodies.get({ hash });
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

  /** Waits until an export job has ended, and gives its record. */
  async function waitForJob(jobId: string) {
    for (; ; await sleep(50)) {
      const job = await send('export.get', { jobId });
      if (/done|failed|cancelled/.test(job.state)) return job;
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

  /** Ends the background at once, as the browser may. */
  async function killBackground() {
    if (IN_FIREFOX) {
      return inWindow('await extension.terminateBackground({ disableResetIdleForTest: true })');
    }
    const session = await page.createCDPSession();
    await session.send('ServiceWorker.enable');
    await session.send('ServiceWorker.stopAllWorkers');
  }

  return {
    browser,
    /** Firefox only. */
    inWindow,
    killBackground,
    /** The browser's Downloads folder. */
    downloads,
    bridge,
    page,
    profile,
    /** The address of one of the extension's own pages. */
    url: (path: string) => `${ORIGIN}/${path.replace(/^\//, '')}`,
    send,
    table,
    body,
    waitForRun,
    waitForJob,
    crawl,
    exportRun,
    async close() {
      await browser.close();
      rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}

export type Extension = Awaited<ReturnType<typeof launchExtension>>;
