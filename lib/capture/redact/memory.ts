import type { Database } from '../../store/database';
import { loadFingerprints } from './fingerprints';
import { KnownSecrets } from './known-secrets';
import { Sweep } from './sweep';

/** Keeps a run's secrets while its background worker is down. It must never write to disk. */
export interface SecretVault {
  read(): Promise<string[]>;
  write(secrets: string[]): Promise<void>;
}

const MOST_CHARACTERS_IN_VAULT = 200_000;
/** Reading this much again is too quick to be worth putting off. */
const FREE_SWEEP_BYTES = 8_000_000;

/** The secrets that a run has met, and the debt to the records that were stored before each. */
export class SecretMemory {
  readonly known = new KnownSecrets();
  generation = 0;
  private passedBytes = 0;
  private sweptBytes = 0;
  private isSaved = true;
  private owesSweep = false;
  private owesLastSweep = false;
  private work: Promise<void> = Promise.resolve();

  constructor(
    private readonly db: Database,
    private readonly runId: string,
    private readonly vault?: SecretVault,
  ) {}

  async restore(): Promise<void> {
    this.passedBytes = (await this.db.runs.get(this.runId))?.counts.bytes ?? 0;
    for (const secret of ((await this.vault?.read()) ?? []).reverse()) this.add(secret);
  }

  add(secret: string): void {
    if (!this.known.add(secret)) return;
    this.generation++;
    this.isSaved = false;
    if (this.passedBytes > 0) this.owesSweep = this.owesLastSweep = true;
  }

  /** Counts what has been redacted, and so may have been stored. */
  passed(bytes: number): void {
    this.passedBytes += bytes;
  }

  /**
   * A site with a new token on every page would have the whole run read again for each. So sweeps
   * together read little more than the run has stored, and `settle` makes up for those put off.
   */
  flush(): Promise<void> {
    return this.inTurn(async () => {
      await this.save();
      if (!this.owesSweep || this.sweptBytes > FREE_SWEEP_BYTES + this.passedBytes / 2) return;
      this.owesSweep = false;
      this.sweptBytes += this.passedBytes + FREE_SWEEP_BYTES / 16;
      await new Sweep(this.db, this.runId, this.known).content();
    });
  }

  /** Makes up for the sweeps that were put off, while the run goes on. */
  async catchUp(): Promise<Sweep> {
    const { sweep, hasFingerprints } = await this.fullSweep();
    await this.inTurn(async () => {
      if (this.owesLastSweep || hasFingerprints) await sweep.content();
    });
    return sweep;
  }

  settle(): Promise<void> {
    return this.inTurn(async () => {
      await this.save();
      const { sweep, hasFingerprints } = await this.fullSweep();
      if (this.known.isEmpty && !hasFingerprints) return;
      if (this.owesLastSweep || hasFingerprints) await sweep.content();
      await sweep.addresses();
      this.owesSweep = this.owesLastSweep = false;
    });
  }

  /** Also for the secrets that workers have met, of which this run has only fingerprints. */
  private async fullSweep(): Promise<{ sweep: Sweep; hasFingerprints: boolean }> {
    const { db, runId, known } = this;
    const fingerprints = await loadFingerprints(db, runId);
    const find = (text: string) => [...known.find(text), ...(fingerprints?.find(text) ?? [])];
    return { sweep: new Sweep(db, runId, { find }), hasFingerprints: !!fingerprints };
  }

  private inTurn(step: () => Promise<void>): Promise<void> {
    this.work = this.work.then(step, step);
    return this.work;
  }

  private async save(): Promise<void> {
    if (this.isSaved) return;
    this.isSaved = true;
    let room = MOST_CHARACTERS_IN_VAULT;
    const fitting = this.known.list().filter((secret) => {
      room -= secret.length;
      return room >= 0;
    });
    await this.vault?.write(fitting);
  }
}
