import { decodeHTML } from 'entities/decode';
import type { DocumentSnapshot, Snapshot } from '../../page/snapshot/format';
import { attributesOf, scanTags } from './scan-tags';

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

/** Only a start tag with one of these in it can be concealed, or hold text. */
const WORTH_READING = new RegExp(
  `<(?:input|template|dialog|${[...NEVER_SHOWN].join('|')})|(?<!-)hidden|display:`,
  'gi',
);
/** Stands between blocks until white space, which has line feeds of its own, is collapsed. */
const BREAK = '\0';

function documentText(document: DocumentSnapshot): string {
  const html = rawMarkup(document);
  let text = '';
  let concealedDepth = 0;
  // One search through the page costs far less than one in each tag.
  let worthReadingAt = -1;
  scanTags(html, {
    open({ name, isInline }, start, end) {
      if (concealedDepth > 0) return void concealedDepth++;
      if (worthReadingAt < start) {
        WORTH_READING.lastIndex = start;
        worthReadingAt = WORTH_READING.exec(html)?.index ?? html.length;
      }
      const attributes = worthReadingAt < end ? attributesOf(html.slice(start, end)) : undefined;
      if (attributes && name !== 'body' && isConcealed(name, attributes)) {
        return void concealedDepth++;
      }
      if (!isInline) text += BREAK;
      if (name === 'input' && !/^(checkbox|radio|password)$/i.test(attributes?.type ?? '')) {
        text += attributes?.value ?? '';
      }
    },
    text(written) {
      if (concealedDepth === 0) text += written.includes('&') ? decodeHTML(written) : written;
    },
    close({ isInline }) {
      if (concealedDepth > 0) concealedDepth--;
      else if (!isInline) text += BREAK;
    },
  });
  return text;
}

/** The words that a page and its frames show, with a line for each block. */
export function pageText(snapshot: Snapshot): string {
  const text = snapshot.documents.map(documentText).join(BREAK);
  return text
    .replace(/\s{2,}|[^\S ]/g, ' ')
    .replace(/ ?\0[ \0]*/g, '\n')
    .trim();
}
