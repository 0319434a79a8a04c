import type { Database } from '../store/database';
import type { Parcel, Reuse } from '../store/ledger';

type Response = Parcel['responses'][number];

interface Answer extends Reuse, Pick<Response, 'status' | 'shared'> {}

/** An answer of the moment. A later one may bring the resource itself. */
function mayPass(status: number): boolean {
  return status === 401 || status === 429 || status >= 500;
}

/** Which responses a run already has, so that they are neither read, fetched nor stored again. */
export class StoredResponses {
  /** By request: its latest answer. */
  private readonly answers = new Map<string, Answer>();
  private readonly whole = new Map<string, Answer>();
  private readonly askedFor = new Set<string>();
  private readonly reused: Reuse[] = [];

  static async load(db: Database, runId: string): Promise<StoredResponses> {
    const stored = new StoredResponses();
    await db.responses.where({ runId }).each((response) => stored.add(response));
    return stored;
  }

  /** Whoever is told yes relies on the stored response, so it counts as used again. */
  has(url: string): boolean {
    const answer = this.whole.get(url);
    if (answer) this.reuse(answer);
    return !!answer;
  }

  wasAskedFor(url: string): boolean {
    return this.has(url) || this.askedFor.has(url);
  }

  noteWhole(url: string): void {
    this.whole.set(url, { url, status: 200, shared: true });
  }

  noteAskedFor(url: string): void {
    this.askedFor.add(url);
  }

  /** False when it says nothing that the latest answer to the same request did not. */
  add({ method, url, requestBody, status, body, gap, shared }: Response): boolean {
    const isPlain = method === 'GET' && !requestBody;
    const request = isPlain ? url : `${method} ${url} ${requestBody?.toBase64() ?? ''}`;
    const latest = this.answers.get(request);
    if (latest && (gap || (latest.status === status && latest.body === body))) {
      this.reuse(latest);
      return false;
    }
    const answer = { url, body, status, shared };
    this.answers.set(request, answer);
    if (method === 'GET' && !gap && status !== 206 && !mayPass(status)) this.whole.set(url, answer);
    return true;
  }

  /** The responses that were used again since the last call. Each is named only once in a run. */
  takeReused(): Reuse[] {
    return this.reused.splice(0);
  }

  private reuse(answer: Answer): void {
    if (!answer.shared) this.reused.push(answer);
    answer.shared = true;
  }
}
