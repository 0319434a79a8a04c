import browser, { type Scripting } from 'webextension-polyfill';
import type { Header } from '../../capture/exchange';
import type { ProbeOptions } from '../../page/probe/report';
import { mimeTypeOf } from '../documents';
import { userAgentOf } from './connection';
import { WORLD_KEY, type WorldCalls } from './in-page/calls';
import { withOwnSignIn } from './own-sign-in';

/** A document that is refused after its headers never commits. */
const LONGEST_HOLD_MS = 10_000;

type Frames = Omit<Scripting.InjectionTarget, 'tabId'>;
type Result<Name extends keyof WorldCalls> = Awaited<ReturnType<WorldCalls[Name]>>;

/** Runs in the page, so it can use nothing from this module. */
function invoke(key: string, name: string, args: unknown[]): unknown {
  type Calls = Record<string, (...args: unknown[]) => unknown>;
  return (window as unknown as Record<symbol, Calls>)[Symbol.for(key)]?.[name]?.(...args);
}

/**
 * The probe in a crawl tab's documents. Firefox runs scripts at a document's start only by URL,
 * which would reach the user's tabs too. So the document's bytes are held back instead: it commits
 * empty, gets the probe, and only then is parsed.
 */
export class PageWorld {
  private readonly held = new Map<number, PromiseWithResolvers<boolean>>();

  constructor(
    private readonly tabId: number,
    private readonly options: ProbeOptions,
  ) {}

  /** Resolves once the document that this response brings has its probe. */
  awaitProbe(frameId: number, status: number, headers: Header[]): Promise<boolean> | undefined {
    const isDocument = status === 304 || /html/.test(mimeTypeOf(headers));
    if (!isDocument) return undefined;
    const hold = this.held.get(frameId) ?? Promise.withResolvers<boolean>();
    this.held.set(frameId, hold);
    const timer = setTimeout(() => this.release(frameId, hold), LONGEST_HOLD_MS);
    return hold.promise.finally(() => clearTimeout(timer));
  }

  async whenProbed(frameId: number): Promise<unknown> {
    return this.held.get(frameId)?.promise;
  }

  release(frameId: number, hold = this.held.get(frameId)): void {
    if (this.held.get(frameId) === hold) this.held.delete(frameId);
    hold?.resolve(true);
  }

  /** False when the frame takes no script: it has gone, or shows a page of the browser's own. */
  async install(frames: Frames, heldFrameId = -1, url?: string): Promise<boolean> {
    const options = withOwnSignIn(this.options, url);
    const hold = this.held.get(heldFrameId);
    const start = () => this.call('install', [options, userAgentOf(this.tabId)], frames);
    try {
      const [, isInstalled] = await Promise.all([
        this.execute(frames, { world: 'MAIN', files: ['/firefox-probe.js'] }),
        start(),
        this.options.closeDialogs || this.execute(frames, { files: ['/dialog-relay.js'] }),
      ]);
      // Firefox compiles the two side by side, and the call may come first.
      return isInstalled ?? (await start()) ?? false;
    } catch {
      return false;
    } finally {
      if (hold) this.release(heldFrameId, hold);
    }
  }

  /** The first frame's answer, which is the top frame's unless others are named. */
  async call<Name extends keyof WorldCalls>(
    name: Name,
    args: Parameters<WorldCalls[Name]>,
    frames: Frames = {},
  ): Promise<Result<Name> | undefined> {
    const func = invoke as (...args: unknown[]) => unknown;
    const [answer] = await this.execute(frames, {
      world: 'MAIN',
      func,
      args: [WORLD_KEY.description, name, args],
    });
    if (answer?.error) throw new Error(String((answer.error as Error).message ?? answer.error));
    return answer?.result as Result<Name> | undefined;
  }

  private execute(
    frames: Frames,
    script: Omit<Scripting.ScriptInjection, 'target'>,
  ): Promise<Scripting.InjectionResult[]> {
    const target = { tabId: this.tabId, ...frames };
    return browser.scripting.executeScript({ ...script, target, injectImmediately: true });
  }
}
