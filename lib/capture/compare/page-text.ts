import { decodeHTML } from 'entities/decode';
import type { DocumentSnapshot, Snapshot } from '../../page/snapshot/format';
import { attributesOf, scanTags } from './scan-tags';

const INLINE = new Set(
  `a abbr b bdi bdo big cite code data del dfn em font i ins kbd label mark q s samp slot small span
  strike strong sub sup time tt u var wbr`.split(/\s+/),
);
export const NEVER_SHOWN = new Set(['script', 'style', 'noscript', 'noframes', 'iframe', 'title']);

export function rawMarkup({ markup, references }: DocumentSnapshot): string {
  return markup.map((part, at) => part + (references[at]?.raw ?? '')).join('');
}

/** Whether the markup alone says that nothing in this element is shown. */
export function isConcealed(name: string, attributes: Record<string, string | undefined>): boolean {
  if (name === 'template') return attributes.shadowrootmode === undefined;
  if (name === 'dialog') return attributes.open === undefined;
  if (name === 'input' && attributes.type?.toLowerCase() === 'hidden') return true;
  if (NEVER_SHOWN.has(name) || attributes.hidden !== undefined) return true;
  return attributes.style !== undefined && /(^|;)\s*display:\s*none/i.test(attributes.style);
}

/** Only a start tag with one of these in it can be concealed by its attributes, or hold text. */
const WORTH_READING = /^<(?:input|template|dialog)|[\s"'/]hidden|display:/i;
/** Stands between blocks until white space, which has line feeds of its own, is collapsed. */
const BREAK = '\0';
const GAP = /[\s\0]{2,}|[^\S ]|\0/g;

function documentText(document: DocumentSnapshot): string {
  let text = '';
  let concealedDepth = 0;
  scanTags(rawMarkup(document), {
    open(name, tag) {
      if (concealedDepth > 0) return void concealedDepth++;
      const attributes = WORTH_READING.test(tag) ? attributesOf(tag) : undefined;
      if (attributes ? name !== 'body' && isConcealed(name, attributes) : NEVER_SHOWN.has(name)) {
        return void concealedDepth++;
      }
      if (!INLINE.has(name)) text += BREAK;
      if (name === 'input' && !/^(checkbox|radio|password)$/i.test(attributes?.type ?? '')) {
        text += attributes?.value ?? '';
      }
    },
    text(written) {
      if (concealedDepth === 0) text += written.includes('&') ? decodeHTML(written) : written;
    },
    close(name) {
      if (concealedDepth > 0) concealedDepth--;
      else if (!INLINE.has(name)) text += BREAK;
    },
  });
  return text;
}

/** The words that a page and its frames show, with a line for each block. */
export function pageText(snapshot: Snapshot): string {
  const text = snapshot.documents.map(documentText).join(BREAK);
  return text.replace(GAP, (gap) => (gap.includes(BREAK) ? '\n' : ' ')).trim();
}
