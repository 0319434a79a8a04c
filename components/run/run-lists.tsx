import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Run } from '../../lib/store/records';
import { Tabs } from '../controls/tabs';
import { Captured } from './captured';
import { Log } from './log';
import { Queue } from './queue';
import { Skipped } from './skipped';

const LISTS = { Queue, Captured, Missed: Skipped, Log };
type ListName = keyof typeof LISTS;
const TABS = (Object.keys(LISTS) as ListName[]).map((id) => ({ id, label: id }));

function mostTelling({ manual, endedAt, counts }: Run): ListName {
  if (!endedAt) return manual ? 'Captured' : 'Queue';
  return counts.captured > 0 ? 'Captured' : 'Missed';
}

/** Only the list in view asks the store for anything. */
export function RunLists({ run }: { run: Run }): VNode {
  const [chosen, choose] = useState<ListName>();
  const selected = chosen ?? mostTelling(run);
  const List = LISTS[selected];
  return (
    <Tabs<ListName> label="Lists of the run" tabs={TABS} selected={selected} onSelect={choose}>
      <List run={run} />
    </Tabs>
  );
}
