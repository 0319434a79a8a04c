import { wrap } from '../../../page/probe/wrap';

/** Passes from the page's own world to the content script, which tells the background. */
export const DIALOG_EVENT = 'dragline-dialog';

export interface DialogMessage {
  dialog: 'opened' | 'closed';
}

/** Firefox has no event for a dialog, and the page's clock must stop while one waits for the user. */
export function announceDialogs(): void {
  const announce = (detail: DialogMessage['dialog']): unknown =>
    window.dispatchEvent(new CustomEvent(DIALOG_EVENT, { detail }));
  for (const name of ['alert', 'confirm', 'prompt'] as const) {
    wrap(window, name, (original, args) => {
      announce('opened');
      try {
        return original(...args);
      } finally {
        announce('closed');
      }
    });
  }
}
