import { createHash, randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { afterAll, afterEach, beforeAll, describe, expect, it } from 'vitest';
import { parseUrlList } from '../../lib/import/url-list';
import type { UploadTarget } from '../../lib/store/records';
import { workflowFileText } from '../../lib/workflow/file';
import { extractMsi } from '../fixtures/msitools';
import { jsonLines, readZip } from '../fixtures/read-zip';
import { KEYS, type S3Server, startS3 } from '../fixtures/s3-server';
import { serve } from '../fixtures/server';
import { type Extension, launchExtension } from './support/extension';
import { seedRun } from './support/seed-run';
import { lacks } from './support/system';

const manual = randomBytes(100_000);
const site = await serve({
  '/': '<title>=1+1</title><link rel=stylesheet href=a.css><a href="/köln">K</a> <a href=manual.pdf>M</a>',
  '/k%C3%B6ln': '<title>Köln</title><p>Dom',
  '/a.css': 'p { color: red }',
  '/manual.pdf': manual,
});
const digest = (bytes) => createHash('sha256').update(bytes).digest('hex');
let extension: Extension;
let largeRunId: string;

beforeAll(async () => {
  extension = await launchExtension();
  largeRunId = await seedRun(extension, { files: 9, fileBytes: 1_000_000 });
});
afterAll(async () => {
  await extension.close();
  await site.close();
});

describe.skipIf(lacks('msitools'))('a crawl exported', () => {
  const extractSite = (path) =>
    new Map([...extractMsi(path)].map(([name, bytes]) => [name.replace(/^[^/]+\//, ''), bytes]));

  it('as MSI holds the raw layout byte for byte, and as CSV imports again', async () => {
    const { run, entries } = await extension.crawl(site.url('/', 'one.test'));
    const [msi, ...more] = await extension.exportRun(run.id, 'msi');
    expect(more).toEqual([]);
    const files = extractSite(msi);
    const zip = await readZip((await extension.exportRun(run.id, 'zip', { layout: 'raw' }))[0]);
    expect([...files.keys()].sort()).toEqual([...zip.keys()].sort());
    // The others say when they were exported, and are checked against their own sums.
    for (const path of [...zip.keys()].filter((name) => name.includes('/'))) {
      expect(digest(files.get(path)), path).toBe(digest(zip.get(path)));
    }
    const sums = [...files].map(([path, bytes]) => `${digest(bytes)}  ${path}`);
    expect(String(files.get('SHA256SUMS')).trim().split('\n').sort()).toEqual(
      sums.filter((line) => !line.endsWith('SHA256SUMS')).sort(),
    );
    expect([...files.values()].map(digest)).toContain(digest(manual));
    expect([...files.keys()].join()).toContain('köln');

    const csv = readFileSync((await extension.exportRun(run.id, 'csv'))[0]);
    expect(parseUrlList(csv)).toEqual({ urls: entries.map(({ url }) => url), problems: [] });
    expect(String(csv)).toContain(",'=1+1,");
  });

  it('as MSI has a package for each site, named after it', async () => {
    const hosts = ['one.test', 'two.test'];
    const urls = hosts.map((host) => site.url('/', host));
    const { run } = await extension.crawl(urls, { depth: 0 });
    const paths = await extension.exportRun(run.id, 'msi');
    expect(paths.map((path) => basename(path))).toEqual(
      hosts.map((host) => `export-${host}_${site.port}-1.msi`),
    );
    const captured = (path) =>
      jsonLines(extractSite(path).get('pages.jsonl')).flatMap((line) =>
        line.path ? line.url : [],
      );
    expect(paths.map(captured)).toEqual(urls.map((url) => [url]));
  });
});

describe.skipIf(lacks('python3-swift', 'msitools'))('upload', () => {
  let s3: S3Server;
  const targetFor = async (prefix, keys = KEYS): Promise<UploadTarget> => {
    const target = { id: prefix, endpoint: s3.endpoint, region: '', bucket: 'captures', prefix };
    await extension.send('upload.setKeys', { target, ...keys });
    return target;
  };

  const startUpload = (upload) => {
    const request = { runId: largeRunId, format: 'zip', delivery: 'download' } as const;
    return extension.send('export.start', { ...request, folder: upload.prefix, upload });
  };

  async function expectUploaded({ prefix }, name) {
    const saved = readFileSync(join(extension.downloads, prefix, name));
    expect(digest(await s3.object(prefix + name))).toBe(digest(saved));
    return saved;
  }

  beforeAll(async () => {
    s3 = await startS3('captures');
  });
  afterEach(() => {
    s3.fault = () => undefined;
    s3.requests.length = 0;
  });
  afterAll(() => s3.close());

  it('goes in parts, and survives a dropped connection', async () => {
    // The browser itself repeats a request once when a connection that it reused is cut.
    const faults = ['drop', 'drop', 'drop-answer'] as const;
    let tries = 0;
    s3.fault = ({ url }) => (url.includes('partNumber=1') ? faults[tries++] : undefined);
    const target = await targetFor('dropped/');
    const job = await extension.waitForJob((await startUpload(target)).id);
    expect(job.error ?? job.state).toBe('done');
    expect(tries).toBe(4);
    await expectUploaded(target, job.files[0].name);
  });

  it('names wrong keys, and can be repeated with the right ones', async () => {
    const target = await targetFor('repeated/', { ...KEYS, secretAccessKey: 'mistyped' });
    await expect(extension.send('upload.check', { target })).rejects.toThrow(/keys are wrong/);
    const failed = await extension.waitForJob((await startUpload(target)).id);
    expect(failed).toMatchObject({
      state: 'failed',
      error: expect.stringMatching(/keys are wrong/),
    });
    expect(s3.requests).toHaveLength(2);
    expect(await s3.object(target.prefix + failed.files[0].name)).toBeUndefined();

    await extension.send('upload.setKeys', { target, ...KEYS });
    await extension.send('export.upload', { jobId: failed.id });
    expect((await extension.waitForJob(failed.id)).state).toBe('done');
    await expectUploaded(target, failed.files[0].name);
  });

  it('leaves nothing in the bucket when it is cancelled', async () => {
    s3.fault = ({ url }) => (url.includes('partNumber=1') ? 503 : undefined);
    const target = await targetFor('cancelled/');
    const { id: jobId } = await startUpload(target);
    await expect.poll(() => s3.requests.some(({ method }) => method === 'PUT')).toBe(true);
    await extension.send('export.cancel', { jobId });
    const job = await extension.waitForJob(jobId);
    expect(job.state).toBe('cancelled');
    expect(await s3.object(target.prefix + job.files[0].name)).toBeUndefined();
    expect(await s3.unfinishedUploads()).toBe(0);
  });

  it("ends a workflow's run, with the keys in no export, file or record but their own", async () => {
    const upload = await targetFor('nightly/');
    const formats = ['zip', 'wacz', 'warc', 'msi', 'csv'] as const;
    const plan = { name: 'Nightly', urls: [site.url('/')], manual: false, settings: { depth: 0 } };
    const workflow = await extension.send('workflow.save', {
      plan: { ...plan, formats: [...formats], folder: upload.prefix, upload },
    });
    s3.fault = () => 503;
    const { id } = await extension.send('workflow.run', { id: workflow.id });
    await extension.waitForRun(id, ({ status }) => status === 'uploading');
    s3.fault = () => undefined;
    const { run } = await extension.waitForRun(id);
    expect(run).toMatchObject({ status: 'complete', notices: [] });

    const contents = [workflowFileText({ plan: workflow })];
    const jobs = await extension.table('exportJobs', id);
    expect(jobs.map(({ format }) => format).sort()).toEqual([...formats].sort());
    for (const { format, files } of jobs) {
      const bytes = await expectUploaded(upload, files[0].name);
      const path = join(extension.downloads, upload.prefix, files[0].name);
      const isZip = format === 'zip' || format === 'wacz';
      const parts = isZip ? await readZip(bytes) : format === 'msi' ? extractMsi(path) : [];
      for (const [name, part] of [[path, bytes], ...parts]) {
        contents.push(String(name.endsWith('.gz') ? gunzipSync(part) : part));
      }
    }
    for (const name of ['workflows', 'runs', 'log', 'exportJobs']) {
      contents.push(JSON.stringify(await extension.table(name)));
    }
    const secrets = Object.values(KEYS).flatMap((key) => [key, encodeURIComponent(key)]);
    expect(secrets.filter((secret) => contents.some((text) => text.includes(secret)))).toEqual([]);
    expect(await extension.table('privateValues', upload.id)).toMatchObject([
      { value: { keys: KEYS } },
    ]);
  });
});
