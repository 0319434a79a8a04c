import { takingTurns } from '../crawl/wait';
import { sha256 } from '../store/bodies';
import { bodiesOf } from '../store/body-claims';
import type { Database } from '../store/database';
import { Ledger, type Parcel } from '../store/ledger';
import { packBody } from '../store/pack';
import type { Body, Hash } from '../store/records';
import type { Bytes, Exchange, ResourceKind } from './exchange';
import { CACHE_PROBE_HEADER, headerValue } from './exchange';
import { fetchMissing } from './missing-resources';
import type { PageReading } from './reading';
import type { SecretVault } from './redact/memory';
import { Redactor } from './redact/redactor';
import { StoredResponses } from './stored-responses';

/** A page at one moment, not yet redacted. */
export interface PageState {
  reading: PageReading;
  status: number;
  exchanges: Exchange[];
  screenshot?: Bytes;
  difference?: number;
  /** What was still loading. */
  unfinished?: string[];
}

/** What is to be stored: a version of a page, a linked document, or responses alone. */
export type Keepsake =
  | ({ key: string } & PageState)
  | { key: string; file: Exchange; exchanges: Exchange[] }
  | { exchanges: Exchange[] };

export type FetchResource = (url: string, kind: ResourceKind) => Promise<Exchange[]>;

export const isOfPage = ({ requestHeaders }: Exchange): boolean =>
  !headerValue(requestHeaders, CACHE_PROBE_HEADER);

/** The path that every capture takes into the store: complete, redact, pack, commit. */
export class Keeper {
  private readonly inTurn = takingTurns();
  private hasClashed = false;

  private constructor(
    readonly ledger: Ledger,
    readonly redactor: Redactor,
    private readonly responses: StoredResponses,
    private readonly storedBodies: Set<Hash>,
    private readonly fetchResource: FetchResource,
  ) {}

  static async open(
    db: Database,
    runId: string,
    vault: SecretVault,
    fetchResource: FetchResource,
  ): Promise<Keeper> {
    const parts = await Promise.all([
      Ledger.open(db, runId),
      Redactor.load(db, runId, vault),
      StoredResponses.load(db, runId),
      bodiesOf(db, runId).then((hashes) => new Set(hashes)),
    ]);
    return new Keeper(...parts, fetchResource);
  }

  readonly isStored = (url: string): boolean => this.responses.has(url);

  /** On a worker: the coordinator has this resource. */
  noteStored(url: string): void {
    this.responses.noteWhole(url);
  }

  /** `record` makes the entries that go with the capture; both land in one transaction. */
  async keep(given: Keepsake[], record: (exchanges: Exchange[]) => void = () => {}): Promise<void> {
    const keepsakes = given.map((it) => ({ ...it, exchanges: it.exchanges.filter(isOfPage) }));
    const loaded = keepsakes.flatMap(({ exchanges }) => exchanges);
    const completed = await Promise.all(keepsakes.map((it) => this.complete(it, loaded)));
    const enter = (): Promise<boolean> => this.enter(completed, record);
    // Where every page brings a secret of its own, tabs would keep undoing each other's work.
    while (!(await (this.hasClashed ? this.inTurn(enter) : enter()))) this.hasClashed = true;
    await this.ledger.commit();
    await this.redactor.flush();
  }

  /** False when another tab learnt a secret meanwhile: its scrub would miss what is not stored yet. */
  private async enter(
    keepsakes: Keepsake[],
    record: (loaded: Exchange[]) => void,
  ): Promise<boolean> {
    const packing = keepsakes.map((keepsake) => this.pack(keepsake));
    const { generation } = this.redactor;
    const parcels = await Promise.all(packing);
    if (generation !== this.redactor.generation) return false;
    record(keepsakes.flatMap(({ exchanges }) => exchanges));
    for (const parcel of parcels) this.ledger.add(this.withoutStored(parcel));
    return true;
  }

  private async complete(keepsake: Keepsake, loaded: Exchange[]): Promise<Keepsake> {
    if (!('reading' in keepsake)) return keepsake;
    const { reading, exchanges, unfinished = [] } = keepsake;
    const fetched = await fetchMissing(reading.snapshot, loaded, {
      has: (url) => unfinished.includes(url) || this.responses.wasAskedFor(url),
      get: (url, kind) => {
        this.responses.noteAskedFor(url);
        return this.fetchResource(url, kind);
      },
    });
    const made = new Set(fetched.exchanges.map(({ url }) => url));
    const lacking = (reading.missing ?? []).filter((url) => !made.has(url));
    return {
      ...keepsake,
      exchanges: [...exchanges, ...fetched.exchanges],
      unfinished: [...new Set([...unfinished, ...fetched.missing, ...lacking])],
    };
  }

  private async pack(keepsake: Keepsake): Promise<Parcel> {
    const { redactor } = this;
    const secrets = 'reading' in keepsake ? keepsake.reading.secrets : [];
    redactor.learn({ exchanges: keepsake.exchanges, secrets });
    const packing = new Map<Hash, Promise<Body>>();
    // A file is both a capture and a response, and hashing copies it.
    const hashes = new Map<Bytes, Promise<Hash>>();
    const store = async (bytes: Bytes, mimeType: string): Promise<Hash> => {
      if (!hashes.has(bytes)) hashes.set(bytes, sha256(bytes));
      const hash = await (hashes.get(bytes) as Promise<Hash>);
      if (!this.storedBodies.has(hash) && !packing.has(hash)) {
        packing.set(hash, packBody(hash, bytes, mimeType));
      }
      return hash;
    };
    const [capture, responses] = await Promise.all([
      this.describe(keepsake, store),
      Promise.all(
        keepsake.exchanges.map(async (exchange) => {
          const {
            body,
            waitedMs: _waited,
            isTopDocument: _top,
            ...response
          } = redactor.exchange(exchange);
          const hash = body && (await store(body, response.mimeType));
          return { ...response, body: hash, size: body?.length ?? 0 };
        }),
      ),
    ]);
    return { capture, responses, bodies: await Promise.all(packing.values()) };
  }

  private async describe(
    keepsake: Keepsake,
    store: (bytes: Bytes, mimeType: string) => Promise<Hash>,
  ): Promise<Parcel['capture']> {
    if (!('key' in keepsake)) return undefined;
    const { redactor } = this;
    const common = { key: keepsake.key, capturedAt: Date.now() };
    if ('file' in keepsake) {
      const { url, status, mimeType, body = new Uint8Array() } = redactor.exchange(keepsake.file);
      const hash = await store(body, mimeType);
      const size = body.length;
      return { ...common, kind: 'file', url, status, mimeType, body: hash, size, title: '' };
    }
    const { reading, status, screenshot, difference, unfinished = [] } = keepsake;
    const json = new TextEncoder().encode(JSON.stringify(redactor.snapshot(reading.snapshot)));
    return {
      ...common,
      kind: 'page',
      url: redactor.url(reading.url),
      title: redactor.text(reading.title),
      status,
      mimeType: 'text/html',
      body: await store(json, 'application/json'),
      size: json.length,
      difference,
      screenshot: screenshot && (await store(screenshot, 'image/png')),
      missing: unfinished.length > 0 ? unfinished.map((url) => redactor.url(url)) : undefined,
    };
  }

  private withoutStored({ capture, responses, bodies }: Parcel): Parcel {
    const fresh = bodies.filter(({ hash }) => !this.storedBodies.has(hash));
    for (const { hash } of fresh) this.storedBodies.add(hash);
    const unseen = responses.filter((it) => this.responses.add(it));
    return { capture, bodies: fresh, responses: unseen, reused: this.responses.takeReused() };
  }
}
