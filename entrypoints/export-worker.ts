import { defineUnlistedScript } from 'wxt/utils/define-unlisted-script';
import { servePages } from '../lib/export/warc/page-workers';
import { Database } from '../lib/store/database';

export default defineUnlistedScript(() => {
  self.onmessage = ({ ports }) => servePages(new Database(), ports[0] as MessagePort);
  self.postMessage(null);
});
