import { defineUnlistedScript } from 'wxt/utils/define-unlisted-script';
import { offerWorld } from '../lib/browser/firefox/in-page/world';

export default defineUnlistedScript({ include: ['firefox'], main: () => offerWorld() });
