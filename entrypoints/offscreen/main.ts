import { startExportWorker } from '../../lib/browser/export-workers';
import { heldFileUrl } from '../../lib/export/held-files';
import { serve } from '../../lib/protocol/transport';

serve({ 'offscreen.fileUrl': heldFileUrl });
navigator.serviceWorker.onmessage = ({ ports }) => ports.forEach(startExportWorker);
