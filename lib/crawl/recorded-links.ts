import type { RunContext } from '../run/activity';
import type { Ledger } from '../store/ledger';
import type { Admission } from './admission';
import type { FoundLink } from './link';

const PREFIX = 'links:';

interface RecordedLinks {
  url: string;
  links: FoundLink[];
}

/** Keeps a recorded page's links, tokens and all, in the private store for Go automatic. */
export function keepRecordedLinks(ledger: Ledger, name: string, recorded: RecordedLinks): void {
  ledger.putPrivate(PREFIX + name, recorded);
}

/** Queues the links of the pages that were recorded by hand within this site's scope. */
export async function takeRecordedLinks(
  { db, run }: RunContext,
  admission: Admission,
): Promise<void> {
  const values = await db.privateValues
    .where('[owner+name]')
    .between([run.id, PREFIX], [run.id, `${PREFIX}\uffff`])
    .toArray();
  for (const { value } of values) {
    const { url, links } = value as RecordedLinks;
    if (!admission.scope.check(url)) admission.admit(links, { url, depth: 0 });
  }
}
