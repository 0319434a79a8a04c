import browser, { type Scripting } from 'webextension-polyfill';
import type { PageCallName, PageLink } from './tab';

const AGENT_FILE = '/agent.js';

/** Results travel as one JSON string: the browser copies that far faster than a tree of values. */
type Answer = { json: string } | { error: string } | 'absent';

/** Runs in the page, so it can use nothing from this module. */
async function invoke(name: string, args: unknown[]): Promise<Answer> {
  type Calls = Record<string, (...args: unknown[]) => unknown>;
  const calls = (globalThis as Record<symbol, Calls>)[Symbol.for('dragline.calls')];
  if (!calls) return 'absent';
  try {
    return { json: JSON.stringify({ value: await calls[name]?.(...args) }) };
  } catch (error) {
    return { error: String(error) };
  }
}

async function callTarget(target: Scripting.InjectionTarget, name: PageCallName, args: unknown[]) {
  const run = async (where: Scripting.InjectionTarget) =>
    (await browser.scripting.executeScript({
      target: where,
      func: invoke as (...args: unknown[]) => unknown,
      args: [name, args],
      injectImmediately: true,
    })) as { frameId: number; result?: Answer | null }[];

  const answers = await run(target);
  const frameIds = answers.filter(({ result }) => result === 'absent').map((it) => it.frameId);
  if (frameIds.length === 0) return answers;
  const late = { tabId: target.tabId, frameIds };
  await browser.scripting.executeScript({
    target: late,
    files: [AGENT_FILE],
    injectImmediately: true,
  });
  return [...answers.filter(({ result }) => result !== 'absent'), ...(await run(late))];
}

/** Reaches a tab's documents, putting the content script into each when it is first called. */
export function linkToPage(tabId: number): PageLink {
  return {
    async call(name, args, frameId = 0) {
      const [answer] = await callTarget({ tabId, frameIds: [frameId] }, name, args);
      const result = answer?.result;
      if (!result || result === 'absent') throw new Error('The page went away.');
      if ('error' in result) throw new Error(result.error);
      return JSON.parse(result.json).value;
    },

    async callFrames(name, args) {
      const answers = await callTarget({ tabId, allFrames: true }, name, args);
      return answers.flatMap(({ frameId, result }) =>
        result && result !== 'absent' && 'json' in result
          ? [{ frameId, result: JSON.parse(result.json).value }]
          : [],
      );
    },
  };
}
