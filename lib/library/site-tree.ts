import type { Entry } from '../store/records';

export interface TreeNode {
  /** Unique in the tree. */
  id: string;
  name: string;
  depth: number;
  /** A URL can be a page and a folder at once. */
  entry?: Entry;
  children: Map<string, TreeNode>;
  /** Entries here and below. */
  count: number;
}

const byName = new Intl.Collator(undefined, { numeric: true }).compare;

/** The origin, each folder, the query, and the parts of a hash route. */
function stepsOf(url: string): string[] {
  const [, origin = url, path = '', query, route = ''] =
    /^([^/]*\/\/[^/?#]*)([^?#]*)(\?[^#]*)?(#.*)?$/.exec(url) ?? [];
  return [origin, ...path.split('/'), query, ...route.split(/(?<!^#!?)\//)].filter(
    (step): step is string => !!step,
  );
}

function childOf(parent: TreeNode, step: string, name = step): TreeNode {
  let child = parent.children.get(step);
  if (!child) {
    const id = `${parent.id}/${step}`;
    child = { id, name, depth: parent.depth + 1, children: new Map(), count: 0 };
    parent.children.set(step, child);
  }
  child.count++;
  return child;
}

/** Returns an unnamed root, whose children are the origins. */
export function buildSiteTree(entries: Entry[]): TreeNode {
  const root: TreeNode = {
    id: '',
    name: '',
    depth: -1,
    children: new Map(),
    count: entries.length,
  };
  for (const entry of entries) {
    let node = root;
    for (const step of stepsOf(entry.url)) node = childOf(node, step);
    // Two entries can stand at one place: /a and /a/, or two posts to one address.
    if (node.entry) node = childOf(node, ` ${entry.key}`, node.name);
    node.entry = entry;
  }
  return root;
}

const sortedChildren = new WeakMap<TreeNode, TreeNode[]>();

/** Folders first. Only a folder that is opened pays for sorting. */
function childrenInOrder(node: TreeNode): TreeNode[] {
  const sorted =
    sortedChildren.get(node) ??
    [...node.children.values()].sort(
      (a, b) => Number(!a.children.size) - Number(!b.children.size) || byName(a.name, b.name),
    );
  sortedChildren.set(node, sorted);
  return sorted;
}

export function visibleNodes(root: TreeNode, isOpen: (node: TreeNode) => boolean): TreeNode[] {
  const rows: TreeNode[] = [];
  const walk = (parent: TreeNode): void => {
    for (const node of childrenInOrder(parent)) {
      rows.push(node);
      if (node.children.size && isOpen(node)) walk(node);
    }
  };
  walk(root);
  return rows;
}

export function entriesUnder(node: TreeNode): Entry[] {
  const below = [...node.children.values()].flatMap(entriesUnder);
  return node.entry ? [node.entry, ...below] : below;
}
