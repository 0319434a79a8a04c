import { File, ShieldCheck } from 'lucide-preact';
import type { VNode } from 'preact';
import { singleFileHtml } from '../../../lib/export/html';
import { captureText, hasText, TEXT_FILE_BYTES } from '../../../lib/library/capture-text';
import type { Capture } from '../../../lib/store/records';
import { formatSize, plural } from '../../../lib/text/amounts';
import { splitFragment } from '../../../lib/text/fragment';
import { Banner, ErrorBanner } from '../../controls/banner';
import { EmptyState } from '../../controls/empty-state';
import { db } from '../../database';
import { useBlobUrl, useLoaded } from '../use-loaded';
import { StoredImage } from './stored-image';

const BITMAP = /^image\/(png|jpeg|gif|webp|avif|bmp)$/;

const CHARSET = '<meta charset="utf-8">';
/** Chromium gives the body of whatever an extension shows a small system font. This takes it back. */
const OWN_FONT = '<style>body { font-family: revert-layer; font-size: revert-layer }</style>';

/**
 * A browser connects to a link's host as soon as the pointer presses on it, whatever the policy. A
 * javascript: URL names no host, and the sandbox does not run it.
 */
function inertLink(link: string, pageUrl: string): string {
  const [address, fragment] = splitFragment(link);
  return (address === splitFragment(pageUrl)[0] && fragment) || 'javascript:void(0)';
}

/**
 * The empty sandbox gives the page an origin of its own, and no scripts, forms or pop-ups. It is
 * loaded from a blob because srcdoc would turn off quirks mode, which old applications rely on.
 */
function SandboxedPage({ capture }: { capture: Capture }): VNode {
  const { value: url, error } = useBlobUrl(async () => {
    const html = await singleFileHtml(db, capture, (link) => inertLink(link, capture.url));
    return new Blob([html.replace(CHARSET, CHARSET + OWN_FONT)], {
      type: 'text/html;charset=utf-8',
    });
  }, [capture.id, capture.body]);
  if (error) return <ErrorBanner error={`This version cannot be shown. ${error}`} />;
  return (
    <div class="sheet preview" aria-busy={!url}>
      <p class="row muted small">
        <ShieldCheck aria-hidden />
        Scripts, forms and links are off here, and nothing is loaded.
      </p>
      {url && (
        <iframe
          key={url}
          title="The captured page"
          sandbox=""
          src={url}
          // Once the address is void, nothing can open the page outside the sandbox.
          onLoad={() => URL.revokeObjectURL(url)}
        />
      )}
    </div>
  );
}

function TextFile({ capture }: { capture: Capture }): VNode {
  const { value, error } = useLoaded(() => captureText(db, capture), [capture.body]);
  if (error) return <ErrorBanner error={`This file cannot be shown. ${error}`} />;
  return (
    <>
      {capture.size > TEXT_FILE_BYTES && (
        <Banner>
          Only the first {formatSize(TEXT_FILE_BYTES)} are shown. Save it to read all.
        </Banner>
      )}
      <pre class="sheet text mono">{value}</pre>
    </>
  );
}

export function Preview({ capture }: { capture: Capture }): VNode {
  if (capture.kind === 'page') {
    return (
      <>
        {!!capture.missing?.length && (
          <Banner tone="warning">
            {plural(capture.missing.length, 'resource')} of this page could not be kept. Details
            lists what is missing.
          </Banner>
        )}
        <SandboxedPage capture={capture} />
      </>
    );
  }
  if (hasText(capture)) return <TextFile capture={capture} />;
  return (
    <div class="sheet bitmap">
      {BITMAP.test(capture.mimeType) ? (
        <StoredImage hash={capture.body} alt="The captured image" />
      ) : (
        <EmptyState icon={File} title="This kind of file has no preview">
          {capture.mimeType}, {formatSize(capture.size)}. Save it to open it.
        </EmptyState>
      )}
    </div>
  );
}
