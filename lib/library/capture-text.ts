import { pageText } from '../capture/compare/page-text';
import { readBody, readSnapshot } from '../store/bodies';
import type { Database } from '../store/database';
import type { Capture } from '../store/records';

const TEXT_FILE = /^text\/|[/+](json|xml|yaml|x-yaml|graphql)$/;

/** Of a text file, only this much is searched, shown and compared. */
export const TEXT_FILE_BYTES = 2 * 1024 * 1024;

export function hasText(capture: Capture): boolean {
  return capture.kind === 'page' || TEXT_FILE.test(capture.mimeType);
}

/** What a reader sees in a page or a text file. Other files have no text. */
export async function captureText(db: Database, capture: Capture): Promise<string> {
  if (capture.kind === 'page') return pageText(await readSnapshot(db, capture));
  if (!hasText(capture)) return '';
  const bytes = await readBody(db, capture.body);
  return new TextDecoder().decode(bytes.subarray(0, TEXT_FILE_BYTES));
}
