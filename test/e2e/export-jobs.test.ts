import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { jsonLines, readZip } from '../fixtures/read-zip';
import { serve } from '../fixtures/server';
import { type Extension, launchExtension } from './support/extension';
import { IN_FIREFOX } from './support/firefox';
import { seedRun } from './support/seed-run';

let downloads: string;
let extension: Extension;
let runId: string;

beforeAll(async () => {
  extension = await launchExtension();
  downloads = extension.downloads;
  runId = await seedRun(extension, { pages: 3, files: 40, fileBytes: 200_000 });
});
afterAll(() => extension.close());

const start = async (more = {}) =>
  (await extension.send('export.start', { runId, format: 'zip', delivery: 'download', ...more }))
    .id;

const heldJobs = () =>
  extension.page.evaluate(async () => {
    const folder = await (await navigator.storage.getDirectory()).getDirectoryHandle('exports');
    return Array.fromAsync(folder.keys());
  });

function stallReads() {
  const transaction = globalThis.dragline.db.backendDB().transaction('storedBodies', 'readwrite');
  const hold = () => {
    if (globalThis.isStalled) transaction.objectStore('storedBodies').get('').onsuccess = hold;
  };
  hold();
}

/** Firefox writes one transaction at a time, so stalled reads would keep the job from being recorded. */
async function stallNextFile() {
  const { prototype } = (await browser.runtime.getBackgroundPage()).FileSystemFileHandle;
  const { createWritable } = prototype;
  prototype.createWritable = async function () {
    prototype.createWritable = createWritable;
    const stream = await this.createWritable();
    while (globalThis.isStalled) await new Promise((resolve) => setTimeout(resolve, 20));
    return stream;
  };
}

/** Starts a job and keeps it waiting, with its file open, until the returned function is called. */
async function startStalled(more) {
  await extension.page.evaluate(() => Reflect.set(globalThis, 'isStalled', true));
  await extension.page.evaluate(IN_FIREFOX ? stallNextFile : stallReads);
  const jobId = await start(more);
  await expect.poll(heldJobs).toContain(jobId);
  const release = () => extension.page.evaluate(() => Reflect.set(globalThis, 'isStalled', false));
  return { jobId, release };
}

describe('export jobs in the browser', () => {
  it('saves each format into the folder under its own ending, and keeps no copy', async () => {
    const formats = ['zip', 'wacz', 'warc', 'zip'];
    const ids = await Promise.all(formats.map((format) => start({ format, folder: 'Audits/Q1' })));
    const jobs = await Promise.all(ids.map(extension.waitForJob));
    expect(jobs.map(({ state, error }) => error ?? state)).toEqual(formats.map(() => 'done'));

    const { baseName } = jobs[0];
    expect(readdirSync(join(downloads, 'Audits/Q1')).sort()).toEqual(
      [IN_FIREFOX ? '(1).zip' : ' (1).zip', '.wacz', '.warc.gz', '.zip'].map(
        (ending) => baseName + ending,
      ),
    );
    expect((await readZip(join(downloads, 'Audits/Q1', `${baseName}.zip`))).size).toBe(48);
    await expect.poll(heldJobs).toEqual([]);
  });

  it('exports chosen pages, also as single HTML files', async () => {
    const captureIds = [(await extension.table('captures', runId))[1].id];
    const [zip] = await extension.exportRun(runId, 'zip', { captureIds });
    expect(jsonLines((await readZip(zip)).get('pages.jsonl'))).toMatchObject([{ title: 'Page 1' }]);
    await extension.waitForJob(await start({ format: 'html', captureIds, folder: 'One' }));
    expect(readdirSync(join(downloads, 'One'))).toEqual(['Page 1.html']);
  });

  it('leaves no file when it is cancelled', async () => {
    const { jobId, release } = await startStalled({ folder: 'Cancelled' });
    const cancelled = extension.send('export.cancel', { jobId });
    // Answered only after the request before it was taken.
    await extension.send('export.get', { jobId });
    await release();
    await cancelled;
    expect((await extension.waitForJob(jobId)).state).toBe('cancelled');
    expect(await heldJobs()).toEqual([]);
    expect(readdirSync(downloads)).not.toContain('Cancelled');
  });

  it('finishes after the worker is killed in the middle', async () => {
    const { jobId, release } = await startStalled({ folder: 'Killed' });
    expect(await extension.page.evaluate(() => chrome.alarms.get('watchdog'))).toBeTruthy();
    await extension.killBackground();
    await release();
    const job = await extension.waitForJob(jobId);
    expect(job).toMatchObject({ state: 'done', restarts: 1 });
    expect(readdirSync(join(downloads, 'Killed'))).toEqual([job.files[0].name]);
    expect((await readZip(join(downloads, 'Killed', job.files[0].name))).size).toBe(48);
    await expect.poll(heldJobs).toEqual([]);
  });

  it.each([
    ['does not save a file twice when the worker is killed before it hears of the end', true],
    ['saves a file when the worker is killed before its download begins', false],
  ])('%s', async (_, hadBegun) => {
    const folder = `Begun-${hadBegun}`;
    // Without keys the upload fails, which leaves the job its files as a kill would.
    const upload = { endpoint: 'http://127.0.0.1', bucket: 'none' };
    const { id, files } = await extension.waitForJob(await start({ folder, upload }));
    const [{ name, size, downloadUrl }] = files;
    if (!hadBegun) rmSync(join(downloads, folder, name));
    const file = { name, size, downloadUrl: hadBegun ? downloadUrl : `${downloadUrl}0` };
    await extension.page.evaluate(
      (id, file) =>
        globalThis.dragline.db.exportJobs.update(id, {
          state: 'writing',
          files: [file],
          upload: undefined,
        }),
      id,
      file,
    );
    await extension.killBackground();
    expect(await extension.waitForJob(id)).toMatchObject({ state: 'done', restarts: 1 });
    expect(readdirSync(join(downloads, folder))).toEqual([name]);
    await expect.poll(heldJobs).toEqual([]);
  });

  it("writes a run's formats into its folder before the run is complete", async () => {
    const site = await serve({ '/': '<title>Only</title>' });
    const plan = { formats: ['zip', 'csv'], folder: 'Nightly' };
    const { run } = await extension.crawl(site.url(), {}, plan);
    await site.close();
    const names = readdirSync(join(downloads, 'Nightly')).sort();
    expect(names.map((name) => name.slice(-3))).toEqual(['csv', 'zip']);
    const files = await readZip(join(downloads, 'Nightly', names[1]));
    expect([run.status, JSON.parse(files.get('run.json')).status]).toEqual([
      'complete',
      'complete',
    ]);
  });

  it('keeps a secret that was met late out of the export of a run under way', async () => {
    const secret = 'q7Zk2Lm9Xw4Rt8Vb3Nc6';
    const site = await serve({
      '/': `<title>Order ${secret}</title><a href=/form>Next</a>`,
      '/form': `<input type=hidden name=csrf_token value=${secret}><a href=/held>Next</a>`,
      '/held': () => {},
    });
    const { id } = await extension.send('run.start', { urls: [site.url()], unattended: true });
    await extension.waitForRun(id, ({ counts }) => counts.captured === 2);
    const text = [];
    for (const format of ['zip', 'csv']) {
      const [path] = await extension.exportRun(id, format);
      text.push(String(format === 'zip' ? [...(await readZip(path))] : readFileSync(path)));
    }
    await extension.send('run.cancel', { runId: id });
    await site.close();
    expect(text[0]).toContain('"status": "running"');
    expect(text[1]).toContain('Order ');
    expect(text.join()).not.toContain(secret);
  });

  it('keeps the files of a failed upload until it is repeated', async () => {
    let status = 403;
    const storage = await serve((_request, response) =>
      response.writeHead(status, { etag: '"1"' }).end(),
    );
    const upload = { id: 'u', endpoint: storage.origin, region: 'r', bucket: 'bucket', prefix: '' };
    await extension.send('upload.setKeys', {
      target: upload,
      accessKeyId: 'a',
      secretAccessKey: 's',
    });
    const jobId = await start({ format: 'html', captureIds: [3], folder: 'Uploaded', upload });
    const failed = await extension.waitForJob(jobId);
    expect(failed).toMatchObject({ state: 'failed', written: true });

    status = 200;
    await extension.send('export.upload', { jobId });
    expect((await extension.waitForJob(jobId)).state).toBe('done');
    await storage.close();
    expect(storage.requests.at(-1).body).toContain('Page 2');
    expect(readdirSync(join(downloads, 'Uploaded'))).toEqual([failed.files[0].name]);
    await expect.poll(heldJobs).toEqual([]);
  });
});
