import type { Body, Capture, Hash, StoredResponse } from '../../store/records';
import type { ExportContext } from '../format';
import { readAhead } from '../read-ahead';
import { responsesOf, unreadable } from '../stored-rows';
import { responsesOfChosen } from './chosen-responses';
import { exchangeRecords, type Original } from './exchange-records';
import { openPageRenderer } from './page-workers';
import type { Member } from './record';
import { type ArchivedPage, SnapshotRecords } from './snapshot-records';

/** Below this, a revisit record saves too little to be worth a second look-up at replay. */
const SMALLEST_REVISITED = 4096;
/** Bounds memory. A body that comes again after so many others is written once more. */
const MOST_ORIGINALS_REMEMBERED = 20_000;

/** With no body at all, a record would only hide a whole one of the same URL. */
const isWorthARecord = ({ url, gap, body }: StoredResponse) =>
  /^https?:/.test(url) && (!gap || body);

const mayShare = ({ method, status, gap, size }: StoredResponse) =>
  method === 'GET' && status === 200 && !gap && size >= SMALLEST_REVISITED;

/** Each capture follows its own responses, so that both kinds of record are made side by side. */
async function* inOrderOfCapture(
  { db, run, captures }: ExportContext,
  chosen?: Set<number>,
): AsyncGenerator<StoredResponse | Capture> {
  let next = 0;
  for await (const response of responsesOf(db, run.id)) {
    if (!isWorthARecord(response) || chosen?.has(response.id) === false) continue;
    for (let due = captures[next]; due && due.id < response.captureId; due = captures[++next]) {
      yield due;
    }
    yield response;
  }
  yield* captures.slice(next);
}

/**
 * All the records of an export, in groups that belong in one file: the real responses, and the
 * snapshots and screenshots.
 */
export async function* runRecords(
  context: ExportContext,
  onPage?: (page: ArchivedPage) => void,
): AsyncGenerator<Member[]> {
  const { db, run, captures } = context;
  const chosen = context.isWholeRun ? undefined : await responsesOfChosen(context);
  const total =
    captures.length + (chosen?.size ?? (await db.responses.where({ runId: run.id }).count()));
  const renderer = openPageRenderer(context);
  const snapshots = new SnapshotRecords(context, renderer, !!onPage);
  const originals = new Map<Hash | undefined, Original>();
  let noted: Promise<unknown> = Promise.resolve();
  let done = 0;

  /** Only once its record is made, so that nothing can refer to one that failed. */
  function note(response: StoredResponse): void {
    snapshots.noteResponse(response);
    if (!mayShare(response) || originals.has(response.body)) return;
    if (originals.size >= MOST_ORIGINALS_REMEMBERED) originals.clear();
    originals.set(response.body, { url: response.url, time: response.startedAt });
  }

  async function recordsOf(
    row: StoredResponse | Capture,
    body: () => Promise<Body>,
  ): Promise<{ members: Member[]; page?: ArchivedPage }> {
    if (!('captureId' in row)) return noted.then(async () => snapshots.of(row, await body()));
    const made = exchangeRecords(row, body, mayShare(row) ? originals.get(row.body) : undefined);
    noted = noted
      .then(() => made)
      .then(
        () => note(row),
        () => {},
      );
    return { members: await made };
  }

  try {
    const rows = inOrderOfCapture(context, chosen);
    for await (const outcome of readAhead(context, rows, recordsOf, renderer.bytesAhead)) {
      if ('error' in outcome) {
        context.problem(unreadable(outcome.item.url, outcome.error));
      } else {
        const { page, members } = outcome.result;
        if (page) onPage?.(page);
        yield members;
      }
      context.progress(++done, total);
    }
  } finally {
    await renderer.close();
  }
}
