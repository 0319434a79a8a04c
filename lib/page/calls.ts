import {
  asksForCode,
  formSignatures,
  markForms,
  submitEditedForm,
  unmarkForms,
} from './prompt/forms';
import { hidePrompt, showPrompt } from './prompt/prompt';
import { followOwnLink, returnToRoute, sessionItems } from './route';
import { editedSheets } from './snapshot/edited-sheets';
import { readFrame, readSubframe } from './snapshot/read-frame';
import { watchCalls } from './watch/calls';

/** What the background can call in a captured page. Each entry runs in the content script. */
export const pageCalls = {
  address: (): string => location.href,
  ...watchCalls,
  readFrame,
  readSubframe,
  editedSheets,
  sessionItems,
  followOwnLink,
  returnToRoute,
  formSignatures,
  markForms,
  asksForCode,
  submitEditedForm,
  showPrompt,
  endPrompt(): void {
    unmarkForms();
    hidePrompt();
  },
};

export type PageCalls = typeof pageCalls;
