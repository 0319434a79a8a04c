import { defineBackground } from 'wxt/utils/define-background';
import { exportHandlers } from '../lib/export/jobs';
import { uploadHandlers } from '../lib/export/upload/handlers';
import { BUILD_STAMP } from '../lib/protocol/build-stamp';
import { serve } from '../lib/protocol/transport';
import { Database } from '../lib/store/database';

export default defineBackground(() => {
  const db = new Database();
  serve({ 'app.build': () => ({ stamp: BUILD_STAMP }) });
  serve(exportHandlers(db));
  serve(uploadHandlers(db));
});
