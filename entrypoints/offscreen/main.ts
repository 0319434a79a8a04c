import { heldFileUrl } from '../../lib/export/held-files';
import { serve } from '../../lib/protocol/transport';

serve({ 'offscreen.fileUrl': heldFileUrl });
