import { describe, expect, it, vi } from 'vitest';
import { JobRunner } from '../../../lib/export/job-runner';
import { deliverFormats } from '../../../lib/export/run-delivery';
import { storedRun } from './stored-run';

const TARGET = { id: 't', endpoint: 'http://s3.test', region: 'r', bucket: 'b', prefix: '' };
const never = () => new Promise(() => {});
const untilAborted = (signal) =>
  new Promise((_, reject) => signal.addEventListener('abort', () => reject(signal.reason)));

/** A runner whose disk, Downloads folder and bucket are in memory. `during` runs mid-file. */
async function setUp(runFields) {
  const { db, run } = await storedRun(runFields);
  const held = new Map();
  const during = vi.fn();
  const writer = (ending) => async (context) => {
    const file = await context.createFile(`out${ending}`);
    await file.write(new Uint8Array(3));
    await during(context);
    await file.close();
  };
  const tools = {
    db,
    writers: { zip: writer('.zip'), csv: writer('.csv') },
    shelf: {
      async create(jobId, name) {
        held.set(jobId, []);
        const close = async () => void held.get(jobId).push(new File([], name));
        return { write: async () => {}, abort: async () => {}, close };
      },
      files: async (jobId) => held.get(jobId),
      remove: async (jobId) => void held.delete(jobId),
      jobIds: async () => [...held.keys()],
    },
    downloads: { save: vi.fn() },
    upload: vi.fn(),
    removeLateSecrets: async () => (row) => row,
    whileAwake: (work) => work,
  };
  const jobs = new JobRunner(tools);
  const start = async (more) =>
    (await jobs.start({ runId: run.id, format: 'zip', delivery: 'download', ...more })).id;
  const saved = () => tools.downloads.save.mock.calls.map(([, { path }]) => path);
  return { ...tools, run, held, during, jobs, start, saved, restart: () => new JobRunner(tools) };
}

describe('export jobs', () => {
  it('saves under Downloads only, and then keeps nothing', async () => {
    const { jobs, start, saved, held } = await setUp();
    const job = await jobs.ended(await start({ folder: '/../Audits\\Q1: x/' }));
    expect(job).toMatchObject({ state: 'done', files: [{ name: 'out.zip', size: 3 }] });
    expect(saved()).toEqual(['__/Audits/Q1_ x/out.zip']);
    expect(held.size).toBe(0);
  });

  it('holds files across a restart until they are discarded', async () => {
    const { jobs, start, held, restart, saved } = await setUp();
    const { id } = await jobs.ended(await start({ delivery: 'hold' }));
    const later = restart();
    expect((await later.get(id)).state).toBe('done');
    expect(held.has(id)).toBe(true);
    await later.discard(id);
    expect([held.size, await later.get(id), saved()]).toEqual([0, undefined, []]);
  });

  it('refuses an unknown run or format, and fails for pages of no run', async () => {
    const { start, jobs } = await setUp();
    await expect(start({ runId: 'x' })).rejects.toThrow('There is no run "x".');
    await expect(start({ format: 'constructor' })).rejects.toThrow('no export format');
    const job = await jobs.ended(await start({ captureIds: [7] }));
    expect(job.error).toBe('None of the chosen pages is in this run.');
  });

  it('leaves nothing when it is cancelled', async () => {
    const { jobs, start, during, held, saved } = await setUp();
    during.mockImplementation(({ signal }) => untilAborted(signal));
    const id = await start();
    await vi.waitUntil(() => during.mock.calls.length, 30_000);
    await jobs.cancel(id);
    expect([(await jobs.get(id)).state, held.size, saved()]).toEqual(['cancelled', 0, []]);
  });

  it('says that the disk is full, and gives the space back', async () => {
    const { jobs, start, during, held } = await setUp();
    during.mockRejectedValue(new DOMException('Quota', 'QuotaExceededError'));
    const job = await jobs.ended(await start());
    expect(job).toMatchObject({
      state: 'failed',
      error: expect.stringMatching(/^The disk is full/),
    });
    expect(held.size).toBe(0);
  });

  it.each([
    [2, 'done'],
    [1, 'failed'],
  ])('with one of %d records unreadable is %s', async (total, state) => {
    const { jobs, start, during } = await setUp();
    during.mockImplementation(({ problem, progress }) => [
      problem('Lost.'),
      progress(total, total),
    ]);
    const job = await jobs.ended(await start());
    expect([job.state, job.error ?? job.problems[0]]).toEqual([
      state,
      expect.stringContaining('Lost.'),
    ]);
  });

  it('begins again after a killed worker, but not for ever', async () => {
    const { start, during, restart, saved, held } = await setUp();
    const cutShort = (times) => vi.waitUntil(() => during.mock.calls.length === times, 30_000);
    during.mockImplementationOnce(never);
    const first = await start();
    await cutShort(1);
    expect((await restart().ended(first)).state).toBe('done');
    expect(saved()).toEqual(['out.zip']);

    during.mockClear().mockImplementation(never);
    const second = await start();
    for (const times of [1, 2]) {
      await cutShort(times);
      restart();
    }
    await cutShort(3);
    expect((await restart().ended(second)).error).toMatch(/several times/);
    expect(held.size).toBe(0);
  });

  it('removes the files of deleted runs, of unknown jobs and of a command long gone', async () => {
    const { db, jobs, start, held, restart } = await setUp();
    const ids = [];
    for (let i = 0; i < 3; i++) ids.push((await jobs.ended(await start({ delivery: 'hold' }))).id);
    await db.exportJobs.update(ids[0], { runId: 'deleted' });
    await db.exportJobs.update(ids[1], { createdAt: 0 });
    held.set('unknown', []);
    await restart().get('');
    expect([...held.keys()]).toEqual([ids[2]]);
  });

  it('keeps the files of a failed upload, and repeats only the upload', async () => {
    const { jobs, start, upload, during, saved, held, restart } = await setUp();
    upload.mockRejectedValueOnce(new Error('The bucket is gone.'));
    const job = await jobs.ended(await start({ upload: TARGET }));
    expect(job).toMatchObject({ state: 'failed', written: true, error: 'The bucket is gone.' });

    const later = restart();
    await later.repeatDelivery(job.id, { ...TARGET, bucket: 'other' });
    const repeated = await later.ended(job.id);
    expect([repeated.state, repeated.error]).toEqual(['done', undefined]);
    expect(upload.mock.lastCall.slice(0, 2)).toMatchObject([
      { bucket: 'other' },
      [{ name: 'out.zip' }],
    ]);
    expect([during.mock.calls.length, saved().length, held.size]).toEqual([1, 1, 0]);
    await expect(later.repeatDelivery(job.id)).rejects.toThrow('holds no files');
  });
});

describe("a run's end", () => {
  const plan = { formats: ['zip', 'csv'], folder: 'Site', upload: TARGET };
  const options = () => ({ onUploading: vi.fn(), signal: new AbortController().signal });

  it('saves and uploads each format once, however often the worker restarts', async () => {
    const { jobs, run, saved, upload, restart } = await setUp(plan);
    const first = options();
    await deliverFormats(jobs, run, first);
    await deliverFormats(restart(), run, options());
    expect(saved()).toEqual(['Site/out.zip', 'Site/out.csv']);
    expect(upload).toHaveBeenCalledTimes(2);
    expect(first.onUploading).toHaveBeenCalled();

    await deliverFormats(jobs, { ...run, counts: { ...run.counts, versions: 9 } }, options());
    expect(saved()).toHaveLength(4);
  });

  it('writes the other formats when one fails, and names the failure', async () => {
    const { jobs, run, saved, during } = await setUp(plan);
    during.mockRejectedValueOnce(new Error('No room.'));
    await expect(deliverFormats(jobs, run, options())).rejects.toThrow('ZIP: No room.');
    expect(saved()).toEqual(['Site/out.csv']);
  });

  it('stops when the run is cancelled', async () => {
    const { jobs, run, saved, during, held } = await setUp(plan);
    const controller = new AbortController();
    during.mockImplementation(({ signal }) =>
      Promise.all([untilAborted(signal), controller.abort()]),
    );
    await expect(
      deliverFormats(jobs, run, { ...options(), signal: controller.signal }),
    ).rejects.toThrow();
    expect([saved(), held.size]).toEqual([[], 0]);
  });
});
