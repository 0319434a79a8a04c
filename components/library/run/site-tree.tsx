import { ChevronRight, Folder } from 'lucide-preact';
import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { readableUrl } from '../../../lib/library/readable-url';
import {
  buildSiteTree,
  entriesUnder,
  type TreeNode,
  visibleNodes,
} from '../../../lib/library/site-tree';
import { formatCount } from '../../../lib/text/amounts';
import { Button } from '../../controls/button';
import { VirtualList } from '../../controls/virtual-list';
import { linkToPage } from '../route';
import { EntryButton } from './entry-button';
import type { RowsProps } from './entry-list';
import { OutcomeIcon, OutcomeTags, reasonOf } from './outcome';

/** A tree this small is shown unfolded. */
const FEW_ENTRIES = 30;

interface TreeRowProps extends Omit<RowsProps, 'entries'> {
  node: TreeNode;
  isOpen: boolean;
  onToggle(): void;
}

function TreeRow({ node, isOpen, onToggle, selection, action }: TreeRowProps): VNode {
  const { entry, children } = node;
  const name = readableUrl(node.name);
  const chosen = useMemo(
    () => (selection.entries.length ? entriesUnder(node).filter(selection.has).length : 0),
    [node, selection],
  );
  return (
    <div class="list-row tree-row" style={{ '--depth': node.depth }}>
      <input
        type="checkbox"
        aria-label={`Choose ${name}`}
        checked={chosen === node.count}
        indeterminate={chosen > 0 && chosen < node.count}
        onChange={() => selection.set(entriesUnder(node), chosen < node.count)}
      />
      <span class="twist">
        {children.size > 0 && (
          <Button
            icon={ChevronRight}
            variant="quiet"
            size="small"
            label={`Contents of ${name}`}
            aria-expanded={isOpen}
            onClick={onToggle}
          />
        )}
      </span>
      {entry ? <OutcomeIcon entry={entry} /> : <Folder class="muted" aria-hidden />}
      {entry ? (
        <a class="row grow" href={linkToPage(entry)}>
          <strong class="truncate">{name}</strong>
          <span class="truncate grow muted small wide-only">{reasonOf(entry) || entry.title}</span>
        </a>
      ) : (
        <strong class="truncate grow">{name}</strong>
      )}
      {entry && <OutcomeTags entry={entry} />}
      {entry && <EntryButton entry={entry} action={action} size="small" />}
      {children.size > 0 && <span class="tag">{formatCount(node.count)}</span>}
    </div>
  );
}

export function SiteTree({ entries, ...rest }: RowsProps): VNode {
  const root = useMemo(() => buildSiteTree(entries), [entries]);
  const [opened, setOpened] = useState<ReadonlyMap<string, boolean>>(new Map());
  // The way down to the first fork starts open.
  const isOpen = (node: TreeNode) =>
    opened.get(node.id) ?? (root.count <= FEW_ENTRIES || !node.depth || node.count === root.count);
  const rows = useMemo(() => visibleNodes(root, isOpen), [root, opened]);
  return (
    <VirtualList label="Site tree" items={rows} rowHeight={40} maxHeight="var(--list-height)">
      {(node) => (
        <TreeRow
          key={node.id}
          node={node}
          isOpen={isOpen(node)}
          onToggle={() => setOpened(new Map(opened).set(node.id, !isOpen(node)))}
          {...rest}
        />
      )}
    </VirtualList>
  );
}
