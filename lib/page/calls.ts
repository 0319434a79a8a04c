import { editedSheets } from './snapshot/edited-sheets';
import { readFrame, readSubframe } from './snapshot/read-frame';

/** What the background can call in a captured page. Each entry runs in the content script. */
export const pageCalls = {
  address: (): string => location.href,
  readFrame,
  readSubframe,
  editedSheets,
};

export type PageCalls = typeof pageCalls;
