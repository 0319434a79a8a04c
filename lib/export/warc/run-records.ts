import type { Hash, StoredResponse } from '../../store/records';
import type { ExportContext } from '../format';
import { readAhead } from '../read-ahead';
import { responsesOf, unreadable } from '../stored-rows';
import { responsesOfChosen } from './chosen-responses';
import { exchangeRecords, type Original } from './exchange-records';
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

/**
 * All the records of an export, in groups that belong in one file: the real responses, and then
 * the snapshots and screenshots.
 */
export async function* runRecords(
  context: ExportContext,
  onPage?: (page: ArchivedPage) => void,
): AsyncGenerator<Member[]> {
  const { db, run, captures } = context;
  const chosen = context.isWholeRun ? undefined : await responsesOfChosen(context);
  const total =
    captures.length + (chosen?.size ?? (await db.responses.where({ runId: run.id }).count()));
  const snapshots = new SnapshotRecords(context);
  const originals = new Map<Hash | undefined, Original>();
  let done = 0;

  async function* responses() {
    for await (const response of responsesOf(db, run.id)) {
      if (isWorthARecord(response) && (!chosen || chosen.has(response.id))) yield response;
    }
  }
  const exchanges = readAhead(context, responses(), (response, body) =>
    exchangeRecords(response, body, mayShare(response) ? originals.get(response.body) : undefined),
  );
  for await (const outcome of exchanges) {
    const response = outcome.item;
    if ('error' in outcome) {
      context.problem(unreadable(response.url, outcome.error));
    } else {
      yield outcome.result;
      snapshots.noteResponse(response);
      // Only once it is written, so that no revisit can refer to a record that failed.
      if (mayShare(response) && !originals.has(response.body)) {
        if (originals.size >= MOST_ORIGINALS_REMEMBERED) originals.clear();
        originals.set(response.body, { url: response.url, time: response.startedAt });
      }
    }
    context.progress(++done, total);
  }
  originals.clear();

  const pages = readAhead(context, captures, async (it, body) => snapshots.of(it, await body()));
  for await (const outcome of pages) {
    if ('error' in outcome) {
      context.problem(unreadable(outcome.item.url, outcome.error));
    } else {
      onPage?.(outcome.result.page);
      yield outcome.result.members;
    }
    context.progress(++done, total);
  }
}
