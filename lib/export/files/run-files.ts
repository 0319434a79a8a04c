import { headerValue } from '../../capture/exchange';
import { isOutsideScope } from '../../crawl/reasons';
import { storedBody } from '../../store/bodies';
import type { Body, Capture, Entry, Hash } from '../../store/records';
import { ByteList } from '../byte-list';
import { ContentsPage } from '../contents/contents-page';
import type { ExportContext } from '../format';
import { GzipLines } from '../gzip-lines';
import { lineOfCapture, lineOfEntry, type PageLine } from '../page-lines';
import { readAhead } from '../read-ahead';
import { describeRun, logOf } from '../run-description';
import { rowsOf, type StoredRows, unreadable } from '../stored-rows';
import { activeFiles } from './active-files';
import { PagePaths } from './page-paths';
import { Paths } from './paths';
import { GENERATED_FOLDER, type PlacedBody, packed, Renderer } from './renderer';
import { Resources } from './resources';
import { attachmentName, pathOfUrl } from './url-paths';

/** One file of an export. Its body is compressed where that pays, and is the receiver's to free. */
export interface RunFile {
  path: string;
  body: Pick<Body, 'data' | 'compressed'>;
  modifiedAt: number;
}

/** Every file of the ZIP layout, a few at a time, with the checksums last. */
export async function* runFiles(
  context: ExportContext,
  rows = rowsOf(context),
): AsyncGenerator<RunFile> {
  const checksums = new GzipLines();
  for await (const file of new Listing(context, rows).files()) {
    await checksums.add(`${file.body.hash}  ${file.path}`);
    yield file;
  }
  const body = { data: await checksums.finish(), compressed: true };
  yield { path: 'SHA256SUMS', body, modifiedAt: Date.now() };
}

class Listing {
  readonly #paths = new Paths();
  readonly #lines = new ByteList();
  readonly #contents = new ContentsPage();
  readonly #problems: string[] = [];
  readonly #screenshots = new Map<Hash, string>();
  readonly #resources: Resources;
  #done = 0;

  constructor(
    private readonly context: ExportContext,
    private readonly rows: StoredRows,
  ) {
    this.#resources = new Resources(context, this.#paths);
    // Keeps a host of that name out of the folder.
    this.#paths.claim({
      folders: ['Resources'],
      stem: GENERATED_FOLDER.split('/')[1] as string,
      extension: '',
    });
  }

  async *files(): AsyncGenerator<RunFile & PlacedBody> {
    const { context } = this;
    const { pages, entries } = await this.#plan();
    const renderer = new Renderer(context, pages, this.#resources);
    yield* this.#pages(renderer, pages, entries);
    yield* this.#resourceFiles(renderer);
    for await (const entry of this.rows.listsUncaptured ? this.rows.entries() : []) {
      if (!entries.has(entry.key) && !isOutsideScope(entry.reason))
        this.#list(lineOfEntry(entry), entry.key);
    }

    const description = JSON.stringify(await describeRun(context, this.#problems), null, 2);
    const texts = {
      'index.html': this.#contents.finish(context, this.#problems),
      'pages.jsonl': this.#lines.take(),
      'run.json': new TextEncoder().encode(`${description}\n`),
      'log.txt': await logOf(context, this.#problems),
    };
    for (const [path, bytes] of Object.entries(texts)) {
      yield { path, body: await packed(bytes), modifiedAt: Date.now() };
    }
  }

  async #plan() {
    const { captures, signal } = this.context;
    const attachments = new Map<Hash, string>();
    for await (const response of this.rows.responses()) {
      signal.throwIfAborted();
      try {
        this.#resources.add(response);
        const name = attachmentName(headerValue(response.headers, 'content-disposition'));
        if (name && response.body) attachments.set(response.body, name);
      } catch (error) {
        this.#report(response.url, error as Error);
      }
    }
    const asText = await activeFiles(this.context);
    const pages = new PagePaths(captures, this.#paths, attachments, asText);
    for (const { id, kind, body } of captures) {
      if (kind === 'file' && !asText.has(body)) this.#resources.placeAt(body, pages.of(id));
    }
    const entries = new Map<string, Entry | undefined>(captures.map(({ key }) => [key, undefined]));
    for await (const entry of this.rows.entries()) {
      pages.noteRedirect(entry);
      if (entries.has(entry.key)) entries.set(entry.key, entry);
    }
    return { pages, entries };
  }

  async *#pages(renderer: Renderer, pages: PagePaths, entries: Map<string, Entry | undefined>) {
    const { context } = this;
    const outcomes = readAhead(context, context.captures, async (capture, body) =>
      renderer.page(capture, await body()),
    );
    for await (const outcome of outcomes) {
      const capture = outcome.item;
      const modifiedAt = capture.capturedAt;
      const line = lineOfCapture(capture, entries.get(capture.key));
      if ('error' in outcome) {
        this.#report(capture.url, outcome.error);
        const detail = outcome.error.message;
        this.#list({ ...line, outcome: 'failed', reason: 'capture-error', detail }, capture.key);
      } else {
        const { body, frames } = outcome.result;
        const path = pages.of(capture.id);
        yield { path, body, modifiedAt };
        const screenshot = yield* this.#screenshot(capture);
        const parts = { screenshot, frames: frames.length > 0 ? frames : undefined };
        this.#list({ ...line, path, sha256: body.hash, ...parts }, capture.key);
      }
      for (const part of renderer.takeParts()) yield { ...part, modifiedAt };
      this.#advance();
    }
  }

  async *#screenshot({ screenshot, url, version, capturedAt }: Capture) {
    if (!screenshot || this.#screenshots.has(screenshot)) {
      return screenshot && this.#screenshots.get(screenshot);
    }
    const body = await storedBody(this.context.db, screenshot).catch((error) =>
      this.#report(`The screenshot of ${url}`, error),
    );
    if (!body) return undefined;
    const wanted = pathOfUrl('_screenshots', url, { mimeType: 'image/png', version });
    const path = this.#paths.claim({ ...wanted, folders: ['Resources', ...wanted.folders] });
    this.#screenshots.set(screenshot, path);
    yield { path, body, modifiedAt: capturedAt };
    return path;
  }

  async *#resourceFiles(renderer: Renderer) {
    const { run } = this.context;
    for (const round of this.#resources.rounds()) {
      const outcomes = readAhead(this.context, round, async (resource, body) =>
        renderer.resource(resource, await body()),
      );
      for await (const outcome of outcomes) {
        const { url, path = '' } = outcome.item;
        if ('error' in outcome) this.#report(url, outcome.error);
        else yield { path, body: outcome.result, modifiedAt: run.createdAt };
        this.#advance();
      }
    }
  }

  #list(line: PageLine, key: string): void {
    this.#lines.addLine(JSON.stringify(line));
    this.#contents.add(line, key);
  }

  #advance(): void {
    this.context.progress(++this.#done, this.context.captures.length + this.#resources.expected);
  }

  #report(what: string, error: Error): undefined {
    const text = unreadable(what, error);
    this.#problems.push(text);
    this.context.problem(text);
  }
}
