import { ExternalLink, FileQuestionMark, Trash2 } from 'lucide-preact';
import type { VNode } from 'preact';
import { timelineOf } from '../../../lib/library/entries';
import { hasEnded } from '../../../lib/run/status';
import type { Run } from '../../../lib/store/records';
import { ErrorBanner } from '../../controls/banner';
import { Button } from '../../controls/button';
import { EmptyState } from '../../controls/empty-state';
import { db } from '../../database';
import { ExportJobs } from '../../export/export-jobs';
import { formatUrl } from '../../format';
import { deletePages } from '../../run/entry-actions';
import { useAction } from '../../use-action';
import { useLive } from '../../use-live';
import { Heading } from '../heading';
import { linkTo, route } from '../route';
import { EntryButton } from '../run/entry-button';
import { titleOf } from '../title-of';
import { Details } from './details';
import { Note } from './note';
import { SaveButton } from './save-button';
import { Timeline } from './timeline';
import { VersionTabs } from './version-tabs';

export function PageScreen({ run, pageKey }: { run: Run; pageKey: string }): VNode | null {
  const action = useAction();
  const page = useLive(
    async () => ({
      entry: await db.entries.get([run.id, pageKey]),
      timeline: await timelineOf(db, pageKey),
    }),
    [run.id, pageKey],
  );
  if (!page) return null;
  const { entry, timeline } = page;
  const back = { href: linkTo(`runs/${run.id}`), label: run.name };
  if (!entry) {
    return (
      <>
        <Heading title="Page not found" back={back} />
        <div class="sheet">
          <EmptyState icon={FileQuestionMark} title="This run has no such page" />
        </div>
      </>
    );
  }

  const versions = timeline.filter((capture) => capture.runId === run.id);
  const wanted = Number(route.value.params.get('capture'));
  const capture = versions.find(({ id }) => id === wanted) ?? versions[0];
  const actions = (
    <>
      {capture && <SaveButton capture={capture} action={action} />}
      <EntryButton entry={entry} action={action} />
      {capture && !entry.post && !entry.approved && (
        <a class="button" href={entry.url} target="_blank" rel="noreferrer">
          <ExternalLink aria-hidden />
          Open live page
        </a>
      )}
      {capture && hasEnded(run.status) && (
        <Button
          icon={Trash2}
          variant="danger"
          busy={action.busy}
          onClick={() => action.run(() => deletePages(run.id, [entry]))}
        >
          Delete
        </Button>
      )}
    </>
  );
  return (
    <>
      <Heading title={titleOf(capture ?? entry)} back={back} actions={actions}>
        <span class="truncate">{formatUrl((capture ?? entry).url)}</span>
      </Heading>
      <ErrorBanner error={action.error} />
      <ExportJobs runId={run.id} />
      <div class="page-layout">
        {capture ? (
          <VersionTabs entry={entry} capture={capture} timeline={timeline} />
        ) : (
          <Details entry={entry} />
        )}
        <div class="stack">
          {capture && <Note key={capture.id} capture={capture} />}
          {timeline.length > 0 && (
            <Timeline timeline={timeline} runId={run.id} selected={capture} />
          )}
        </div>
      </div>
    </>
  );
}
