import { wrap } from './wrap';

const RESTLESS_AFTER_CHANGES = 4;
const EVERYTHING = { subtree: true, childList: true, attributes: true, characterData: true };

export interface Changes {
  progress: number;
  changedAt: number;
}

function withoutDigits(nodes: Iterable<Node>): string {
  return Array.from(nodes, (node) => node.textContent)
    .join('')
    .replace(/\d+/g, '0');
}

/** Watches the DOM for changes that bring content, as opposed to clocks and animations. */
export function watchChanges(): Changes {
  const changes = { progress: 0, changedAt: 0 };
  const counts = new WeakMap<Node, number>();
  const now = performance.now.bind(performance);

  function isProgress({ type, target, addedNodes, removedNodes, attributeName }: MutationRecord) {
    if (type === 'childList') {
      if (removedNodes.length === 0) return true;
      const isText = addedNodes.length === 1 && addedNodes[0]?.nodeType === Node.TEXT_NODE;
      if (isText && withoutDigits(addedNodes) === withoutDigits(removedNodes)) return false;
    }
    const count = (counts.get(target) ?? 0) + 1;
    counts.set(target, count);
    return count <= (attributeName === 'style' ? 1 : RESTLESS_AFTER_CHANGES);
  }

  const observer = new MutationObserver((records) => {
    if (!records.some(isProgress)) return;
    changes.progress += 1;
    changes.changedAt = now();
  });
  const begin = (): void => {
    changes.changedAt = now();
    observer.observe(document, EVERYTHING);
  };
  // Not sooner: a record for each parsed node would slow every page down.
  if (document.readyState === 'loading') document.addEventListener('DOMContentLoaded', begin);
  else begin();
  wrap(Element.prototype, 'attachShadow', (original, args) => {
    const root = original(...args) as ShadowRoot;
    observer.observe(root, EVERYTHING);
    return root;
  });
  return changes;
}
