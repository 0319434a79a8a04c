import browser from 'webextension-polyfill';
import { defineUnlistedScript } from 'wxt/utils/define-unlisted-script';
import { DIALOG_EVENT } from '../lib/browser/firefox/in-page/dialogs';

export default defineUnlistedScript({
  include: ['firefox'],
  main() {
    window.addEventListener(DIALOG_EVENT, (event) => {
      void browser.runtime.sendMessage({ dialog: String((event as CustomEvent).detail) });
    });
  },
});
