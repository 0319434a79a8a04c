import { escapeAttribute, escapeText } from '../snapshot/escape';

/** Changes closer together than this are one tick. */
const TICK_MS = 10;
const TICKS_OF_A_HABIT = 2;
const SHORTEST_CALM_MS = 1500;
const MOST_PARTS = 1000;
const MOST_NODES_OF_A_PART = 50;

/** An element's content, or one of its attributes. */
interface Part {
  changedAt: number;
  interval: number;
  ticks: number;
  /** No action of the user's can account for its last change. */
  isOwnDoing: boolean;
}

const CONTENT = '';

export type Prompting = 'direct' | 'possible' | 'none';

/** When it will count as calm, unless it changes again. */
function calmAt({ changedAt, interval }: Part): number {
  return changedAt + Math.max(SHORTEST_CALM_MS, 3 * interval);
}

function isRestless(part: Part, now: number): boolean {
  return part.ticks >= TICKS_OF_A_HABIT && now < calmAt(part);
}

function contentOf(node: Node): string[] {
  const texts: string[] = [];
  const walker = document.createTreeWalker(node, NodeFilter.SHOW_TEXT | NodeFilter.SHOW_ELEMENT);
  for (let count = 0; walker.nextNode(); count++) {
    // A list or a page that keeps growing is content, not an ornament.
    if (count > MOST_NODES_OF_A_PART) return [];
    const { nodeValue } = walker.currentNode;
    if (nodeValue?.trim()) texts.push(escapeText(nodeValue));
  }
  return texts;
}

/** Learns which parts of a document change by themselves: clocks, counters, spinners. */
export class Restless {
  private readonly parts = new Map<Node, Map<string, Part>>();

  /** Notes a change, and tells whether it is only a habit of that part. */
  note(record: MutationRecord, prompting: Prompting, now: number): boolean {
    const node = record.type === 'characterData' ? record.target.parentNode : record.target;
    if (!node || (this.parts.size >= MOST_PARTS && !this.parts.has(node))) return false;
    const parts = this.parts.get(node) ?? new Map<string, Part>();
    const name = record.attributeName ?? CONTENT;
    const part = parts.get(name) ?? {
      changedAt: -Infinity,
      interval: 0,
      ticks: 0,
      isOwnDoing: false,
    };
    this.parts.set(node, parts.set(name, part));

    const wasRestless = isRestless(part, now);
    const interval = now - part.changedAt;
    if (interval >= TICK_MS) {
      const isAnswer = prompting === 'direct' && !wasRestless;
      part.ticks = isAnswer ? 0 : part.ticks + 1;
      part.interval = Number.isFinite(interval) ? interval : 0;
      part.changedAt = now;
      part.isOwnDoing = prompting === 'none';
    }
    return isRestless(part, now);
  }

  /** The user acted, so what changes next for the second time may be a second answer. */
  restartCounts(now: number): void {
    for (const parts of this.parts.values()) {
      for (const part of parts.values()) {
        if (!part.isOwnDoing && !isRestless(part, now)) part.ticks = 0;
      }
    }
  }

  /** When the first restless part will count as calm. */
  nextCalm(now: number): number | undefined {
    const times = [...this.parts.values()]
      .flatMap((parts) => [...parts.values()])
      .filter((part) => isRestless(part, now))
      .map(calmAt);
    return times.length > 0 ? Math.min(...times) : undefined;
  }

  /** What those parts show, as markup writes it. After an action, any that it did not change count. */
  texts(now: number, isAfterAction: boolean): string[] {
    const texts: string[] = [];
    for (const [node, parts] of this.parts) {
      if (!node.isConnected) this.parts.delete(node);
      for (const [name, part] of node.isConnected ? parts : []) {
        if (!isRestless(part, now) && !(isAfterAction && part.isOwnDoing)) continue;
        if (name === CONTENT) texts.push(...contentOf(node));
        else texts.push(escapeAttribute((node as Element).getAttribute(name) ?? ''));
      }
    }
    return texts.filter(Boolean);
  }
}
