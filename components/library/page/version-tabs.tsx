import type { VNode } from 'preact';
import type { Capture, Entry } from '../../../lib/store/records';
import { Tabs } from '../../controls/tabs';
import { route, setParams } from '../route';
import { Changes } from './changes';
import { Details } from './details';
import { Preview } from './preview';
import { StoredImage } from './stored-image';

interface VersionTabsProps {
  entry: Entry;
  capture: Capture;
  timeline: Capture[];
}

export function VersionTabs({ entry, capture, timeline }: VersionTabsProps): VNode {
  const { screenshot } = capture;
  const tabs = [
    { id: 'preview', label: 'Preview' },
    ...(screenshot ? [{ id: 'screenshot', label: 'Screenshot' }] : []),
    { id: 'changes', label: 'Changes' },
    { id: 'details', label: 'Details' },
  ];
  const tab = tabs.find(({ id }) => id === route.value.params.get('tab'))?.id ?? 'preview';
  return (
    <Tabs
      label="Views of this version"
      tabs={tabs}
      selected={tab}
      onSelect={(id) => setParams({ tab: id })}
    >
      {tab === 'preview' && <Preview capture={capture} />}
      {tab === 'screenshot' && screenshot && (
        <div class="sheet bitmap">
          <StoredImage hash={screenshot} alt={`Screenshot of version ${capture.version}`} />
        </div>
      )}
      {tab === 'changes' && <Changes capture={capture} timeline={timeline} />}
      {tab === 'details' && <Details entry={entry} capture={capture} />}
    </Tabs>
  );
}
