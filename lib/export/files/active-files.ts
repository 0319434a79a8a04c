import { readBody } from '../../store/bodies';
import type { Hash } from '../../store/records';
import type { ExportContext } from '../format';

const MARKUP = /html$|[/+]xml$|xsl$/;
/** Errs towards yes. A NUL means UTF-16, and an entity or a transform can spell a script. */
const MAY_RUN =
  /[<:](script|i?frame|embed|object)\b|\son\w+\s*=|javascript:|<!ENTITY[^>]*&#|<\?xml-stylesheet[^>]*xsl|\0/i;

/** The linked documents that would run scripts when opened from the offline layout. */
export async function activeFiles({ db, captures, layout }: ExportContext): Promise<Set<Hash>> {
  const active = new Set<Hash>();
  for (const { kind, mimeType, body } of layout === 'offline' ? captures : []) {
    if (kind !== 'file' || !MARKUP.test(mimeType)) continue;
    // An unreadable body is reported when its own file is due.
    const mayRun =
      mimeType === 'text/html' ||
      MAY_RUN.test(new TextDecoder().decode(await readBody(db, body).catch(() => undefined)));
    if (mayRun) active.add(body);
  }
  return active;
}
