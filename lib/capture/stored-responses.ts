import type { Database } from '../store/database';
import type { Parcel } from '../store/ledger';

type Response = Parcel['responses'][number];

/** Which responses a run already has, so that they are neither read, fetched nor stored again. */
export class StoredResponses {
  /** By request: its latest answer. */
  private readonly answers = new Map<string, string>();
  private readonly whole = new Set<string>();
  private readonly askedFor = new Set<string>();

  static async load(db: Database, runId: string): Promise<StoredResponses> {
    const stored = new StoredResponses();
    await db.responses.where({ runId }).each((response) => stored.add(response));
    return stored;
  }

  has(url: string): boolean {
    return this.whole.has(url);
  }

  wasAskedFor(url: string): boolean {
    return this.has(url) || this.askedFor.has(url);
  }

  noteAskedFor(url: string): void {
    this.askedFor.add(url);
  }

  /** False when it says nothing that the latest answer to the same request did not. */
  add({ method, url, requestBody, status, body, gap }: Response): boolean {
    const request = `${method} ${url} ${requestBody?.toBase64() ?? ''}`;
    const answer = `${status} ${body}`;
    const latest = this.answers.get(request);
    if (latest === answer || (latest && gap)) return false;
    this.answers.set(request, answer);
    if (method === 'GET' && !gap && status !== 206) this.whole.add(url);
    return true;
  }
}
