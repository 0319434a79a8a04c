import type { PostBody } from '../../crawl/link';
import type { DocumentSnapshot, Snapshot } from '../../page/snapshot/format';
import type { Database } from '../../store/database';
import { rawMarkup } from '../compare/page-text';
import type { Bytes, Exchange, Header } from '../exchange';
import { findInRequestBody, findInResponseBody, isOpaque, isPlainDocument } from './body';
import { byteText, type Edit, editBytes, editText, findInBytes, fromByteText } from './edits';
import type { Finding } from './finding';
import { credentialsIn, findInHeader, isCredentialHeader } from './headers';
import { isJsonp } from './jsonp';
import { findInMarkup } from './markup';
import { SecretMemory, type SecretVault } from './memory';
import { secrecyOf } from './names';
import { isLongEnough, ShortSecrets } from './short-secrets';
import type { Sweep } from './sweep';
import { type FieldTest, findInParameters, findInUrl, findInUrlsOf } from './url';
import { isCardNumber, isFormSecret, isSentSecret, isServedSecret } from './values';

interface Scan {
  /** Left out for a body in which only known values count. */
  text?: string;
  findings: Finding[];
}

/**
 * Removes a run's secrets from what is about to be stored. A secret is known by its place (a
 * header, a field's name) and from then on by its value, wherever else it appears.
 */
export class Redactor {
  private readonly shortSecrets = new ShortSecrets();
  private readonly passwordNames = new Set<string>();
  private readonly scans = new WeakMap<Bytes, Scan>();

  private constructor(private readonly memory: SecretMemory) {}

  static async load(db: Database, runId: string, vault?: SecretVault): Promise<Redactor> {
    const memory = new SecretMemory(db, runId, vault);
    await memory.restore();
    return new Redactor(memory);
  }

  /** Rises with each new secret. What was redacted at a lower one may still hold that secret. */
  get generation(): number {
    return this.memory.generation;
  }

  get secrets(): string[] {
    return this.memory.known.list();
  }

  /** Too short to be among `secrets`. They go from later pages, where they stand as a word. */
  get secretWords(): string[] {
    return this.shortSecrets.peculiar;
  }

  /** Comes before any other call for a page, so that no part of it keeps what another reveals. */
  learn(page: { exchanges: Exchange[]; secrets?: string[] }): void {
    const { exchanges, secrets = [] } = page;
    for (const secret of secrets) this.memory.add(secret);
    this.shortSecrets.hold(secrets);

    for (const exchange of exchanges) {
      this.note(findInUrl(exchange.url, this.isSecretParameter));
      for (const header of [...exchange.requestHeaders, ...exchange.headers]) {
        if (!isCredentialHeader(header[0])) this.note(findInHeader(header));
        else for (const secret of credentialsIn(header)) this.memory.add(secret);
      }
      this.scanResponse(exchange);
      if (exchange.requestBody) this.scanRequest(exchange.requestBody);
    }
  }

  url(url: string): string {
    return this.edited(url, findInUrl(url, this.isSecretParameter));
  }

  /** For titles, keys and messages: known values go, and nothing is judged by its place. */
  text(text: string): string {
    return this.edited(text, []);
  }

  /** For the key of a page that the user came to, perhaps by a sign-in form that is sent by GET. */
  key(key: string): string {
    return this.edited(key, findInParameters(key, this.isTypedPassword));
  }

  post(post: PostBody): PostBody {
    const findings = findInRequestBody(post.body, this.isSecretField);
    return { ...post, body: this.edited(post.body, findings) };
  }

  exchange(exchange: Exchange): Exchange {
    const { body, requestBody } = exchange;
    const redacted = {
      ...exchange,
      url: this.url(exchange.url),
      requestHeaders: this.headers(exchange.requestHeaders),
      headers: this.headers(exchange.headers),
    };
    if (requestBody) redacted.requestBody = this.bytes(requestBody, this.scanRequest(requestBody));
    if (body) redacted.body = this.bytes(body, this.scanResponse(exchange));
    this.memory.passed(body?.length || 1);

    const isExact =
      redacted.url === exchange.url &&
      redacted.body === body &&
      redacted.requestBody === requestBody &&
      exchange.headers.every((header, at) => header[1] === redacted.headers[at]?.[1]);
    return isExact ? redacted : { ...redacted, redacted: true };
  }

  snapshot(snapshot: Snapshot): Snapshot {
    // All is learnt first: the token in one frame's form may stand bare in another.
    for (const document of snapshot.documents) {
      const html = rawMarkup(document);
      this.note([...findInUrl(document.url), ...findInMarkup(html, this.passwordNames)]);
      this.memory.passed(html.length);
    }
    return {
      ...snapshot,
      documents: snapshot.documents.map((document) => this.document(document)),
      assets: snapshot.assets.map((asset) =>
        asset.encoding === 'text' ? { ...asset, data: this.text(asset.data) } : asset,
      ),
    };
  }

  /** After a commit: takes new secrets out of earlier records. Free when nothing is new. */
  flush(): Promise<void> {
    return this.memory.flush();
  }

  /** Before an export: no page, response or log line keeps a known secret after this. */
  catchUp(): Promise<Sweep> {
    return this.memory.catchUp();
  }

  /** When capturing ends or pauses: no record keeps a known secret after this. */
  settle(): Promise<void> {
    return this.memory.settle();
  }

  private readonly isTypedPassword: FieldTest = (name, value) =>
    this.passwordNames.has(name) && this.shortSecrets.has(value);

  private readonly isSecretParameter: FieldTest = (name, value) =>
    isSentSecret(name, value) || this.isTypedPassword(name, value);

  private readonly isSecretField: FieldTest = (name, value) =>
    this.shortSecrets.has(value) ||
    (this.passwordNames.has(name) && isLongEnough(value)) ||
    (/card|pan|^number$/i.test(name) && isCardNumber(value)) ||
    isFormSecret(name, value);

  /** A reply that hands back what was typed, under a name that says what it is. */
  private readonly isSecretInReply: FieldTest = (name, value) =>
    isServedSecret(name, value) ||
    (this.shortSecrets.has(value) &&
      value.toLowerCase() !== name.toLowerCase() &&
      (this.passwordNames.has(name) || secrecyOf(name) === 'password'));

  private note(findings: Finding[]): Finding[] {
    for (const { secret } of findings) this.memory.add(secret);
    return findings;
  }

  private findKnown(text: string): Edit[] {
    return [...this.memory.known.find(text), ...this.shortSecrets.findWords(text)];
  }

  private edited(text: string, findings: Edit[]): string {
    return editText(text, [...findings, ...this.findKnown(text)]);
  }

  private bytes(bytes: Bytes, scan: Scan | undefined): Bytes {
    if (!scan) return bytes;
    const { text, findings } = scan;
    const known = text ? this.findKnown(text) : findInBytes(bytes, (part) => this.findKnown(part));
    return editBytes(bytes, [...findings, ...known]);
  }

  private scanned(bytes: Bytes, find: (text: string) => Finding[]): Scan {
    let scan = this.scans.get(bytes);
    if (!scan) {
      const text = byteText(bytes);
      const findings = find(text).map((it) => ({ ...it, secret: fromByteText(it.secret) }));
      scan = { text, findings: this.note(findings) };
      this.scans.set(bytes, scan);
    }
    return scan;
  }

  private scanRequest(body: Bytes): Scan {
    return this.scanned(body, (text) => findInRequestBody(text, this.isSecretField));
  }

  private scanResponse(exchange: Exchange): Scan | undefined {
    if (!exchange.body || isOpaque(exchange.mimeType)) return undefined;
    const isSource = exchange.kind === 'script' || exchange.kind === 'stylesheet';
    if (isSource && this.memory.known.isEmpty && !isJsonp(exchange.body)) return undefined;
    if (isPlainDocument(exchange)) return { findings: [] };
    return this.scanned(exchange.body, (text) =>
      findInResponseBody(text, exchange, this.passwordNames, this.isSecretInReply),
    );
  }

  private headers(headers: Header[]): Header[] {
    return headers
      .filter(([name]) => !isCredentialHeader(name))
      .map((header) => [header[0], this.edited(header[1], findInHeader(header))]);
  }

  private document(document: DocumentSnapshot): DocumentSnapshot {
    return {
      ...document,
      url: this.url(document.url),
      markup: document.markup.map((part) =>
        this.edited(part, [
          ...(/<(input|textarea)/i.test(part) ? findInMarkup(part, this.passwordNames) : []),
          ...this.shortSecrets.findMirrored(part),
        ]),
      ),
      references: document.references.map((reference) => {
        const url = this.url(reference.url);
        const findings = url === reference.url ? [] : findInUrlsOf(reference.raw);
        const offline = reference.offline && { offline: this.text(reference.offline) };
        return { ...reference, ...offline, url, raw: this.edited(reference.raw, findings) };
      }),
    };
  }
}
