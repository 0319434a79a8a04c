import { AppWindow } from 'lucide-preact';
import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { LiveTab } from '../../lib/protocol/messages';
import { send } from '../../lib/protocol/transport';
import { SETTINGS } from '../../lib/settings/table';
import type { Run } from '../../lib/store/records';
import { ErrorBanner } from '../controls/banner';
import { EmptyState } from '../controls/empty-state';
import { Field } from '../controls/field';
import { formatUrl } from '../format';
import { useAction } from '../use-action';
import { usePolled } from '../use-polled';

const { label, min, max } = SETTINGS.concurrency;
const TAB_COUNTS = Array.from({ length: max - min + 1 }, (_, index) => min + index);

function TabCount({ run }: { run: Run }): VNode {
  const action = useAction();
  const [chosen, setChosen] = useState<number>();
  const choose = (concurrency: number) => {
    setChosen(concurrency);
    void action.run(() => send('run.setConcurrency', { runId: run.id, concurrency }));
  };
  useEffect(() => setChosen(undefined), [run.settings.concurrency, action.error]);
  return (
    <>
      <Field label={label} class="beside tab-count">
        {(control) => (
          <select
            {...control}
            title="For this run only"
            value={chosen ?? run.settings.concurrency}
            onChange={({ currentTarget }) => choose(Number(currentTarget.value))}
          >
            {TAB_COUNTS.map((count) => (
              <option key={count}>{count}</option>
            ))}
          </select>
        )}
      </Field>
      <ErrorBanner error={action.error} />
    </>
  );
}

function Tile({ run, tab }: { run: Run; tab?: LiveTab }): VNode {
  // A tab gives no picture between two pages, and goes on showing the last.
  const last = useRef<LiveTab>(undefined);
  if (tab?.picture) last.current = tab;
  const picture = tab && tab.tabId === last.current?.tabId && last.current?.picture;
  return (
    <li>
      {run.settings.render && <div class="picture">{picture && <img src={picture} alt="" />}</div>}
      <p class={`truncate small ${tab ? '' : 'muted'}`} title={tab?.url}>
        {tab ? formatUrl(tab.url, run.urls[0]) : 'Idle'}
      </p>
    </li>
  );
}

/** Pictures are taken only when asked for, and asked for only while this is on the screen. */
export function LiveTabs({ run }: { run: Run }): VNode {
  const section = useRef<HTMLElement>(null);
  const [isInView, setInView] = useState(false);
  useEffect(() => {
    const observer = new IntersectionObserver((changes) =>
      setInView(!!changes.at(-1)?.isIntersecting),
    );
    observer.observe(section.current as HTMLElement);
    return () => observer.disconnect();
  }, []);

  const isAtWork = run.status === 'running' || run.status === 'needs-you';
  const ask = () => send('run.live', { runId: run.id, pictures: true });
  const polled = usePolled(isAtWork && isInView ? ask : undefined, 1000, [run.id]);
  const tabs = (isAtWork && polled?.toSorted((a, b) => (a.tabId ?? 0) - (b.tabId ?? 0))) || [];
  // Tabs come and go between pages. Keeping their places stops the page below from jumping.
  const places = useRef(0);
  places.current = isAtWork
    ? Math.max(tabs.length, Math.min(places.current, run.settings.concurrency))
    : 0;
  return (
    <section ref={section} class="card stack" aria-label="Live tabs">
      <div class="row wrap">
        <h2 class="grow">Live</h2>
        <TabCount run={run} />
      </div>
      {places.current === 0 ? (
        <EmptyState icon={AppWindow} title="No page is loading">
          {run.status === 'paused'
            ? 'The queue is kept until you resume.'
            : 'Pages appear here as the crawl visits them.'}
        </EmptyState>
      ) : (
        <ul class="live-tabs">
          {Array.from({ length: places.current }, (_, place) => (
            <Tile key={place} run={run} tab={tabs[place]} />
          ))}
        </ul>
      )}
    </section>
  );
}
