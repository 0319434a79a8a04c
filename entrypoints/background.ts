import { defineBackground } from 'wxt/utils/define-background';
import { BUILD_STAMP } from '../lib/protocol/build-stamp';
import { serve } from '../lib/protocol/transport';

export default defineBackground(() => {
  serve({ 'app.build': () => ({ stamp: BUILD_STAMP }) });
});
