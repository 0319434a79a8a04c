import browser from 'webextension-polyfill';
import { URL_ENCODED } from '../../crawl/markup/forms';
import type { ControlCalls } from '../../page/controls/control';
import { listen } from '../listen';
import type { Explorable, OutgoingRequest } from '../write-block';
import { kindOf, requestBodyOf, type Sent } from './exchanges';
import type { PageWorld } from './page-world';

const SOCKETS = ['ws://*/*', 'wss://*/*'];

export function outgoing(sent: Sent): OutgoingRequest {
  return {
    url: sent.url,
    method: sent.method,
    kind: kindOf(sent),
    requestHeaders: sent.requestBody?.formData ? [['Content-Type', URL_ENCODED]] : [],
    requestBody: requestBodyOf(sent),
    isTopDocument: sent.type === 'main_frame',
  };
}

/** Blocks a tab's writes, and knows its sockets. */
export class WriteBlock {
  private mayPass?: (request: OutgoingRequest) => boolean;
  /** Firefox tells of a socket's opening only. The probe tells which of its own have closed. */
  private sockets: string[] = [];
  private pageOrigin = '';

  constructor(
    tabId: number,
    private readonly world: PageWorld,
    until: AbortSignal,
  ) {
    const onSocket = ({ url, tabId: from, originUrl = '' }: Sent): { cancel: boolean } => {
      // A worker's socket belongs to no tab, so any worker of the page's origin counts.
      const isWorker = from < 0 && URL.parse(originUrl)?.origin === this.pageOrigin;
      if (from !== tabId && !isWorker) return { cancel: false };
      // One that a worker opens after the click could not be kept from sending.
      const cancel = !this.allows({ url: url.replace(/^ws/, 'http'), method: 'WebSocket' } as Sent);
      if (!cancel) this.sockets.push(url);
      return { cancel };
    };
    listen(until, browser.webRequest.onBeforeRequest, onSocket, { urls: SOCKETS }, ['blocking']);
  }

  allows(sent: Sent): boolean {
    return this.mayPass?.(outgoing(sent)) ?? true;
  }

  beginPage(url: string): void {
    this.sockets = [];
    this.pageOrigin = new URL(url).origin;
  }

  readonly calls: Explorable = {
    openSockets: () => this.sockets,
    callControls: async <Name extends keyof ControlCalls>(
      name: Name,
      args: Parameters<ControlCalls[Name]>,
    ) => {
      const answer = await this.world.call('controls', [name, args]);
      if (!answer) throw new Error('The page went away.');
      for (const url of answer.closedSockets) {
        const index = this.sockets.indexOf(url);
        if (index >= 0) this.sockets.splice(index, 1);
      }
      return answer.value as ReturnType<ControlCalls[Name]>;
    },
    blockRequests: async (mayPass) => {
      this.mayPass = mayPass;
      await this.world.call('holdIfForeign', [], { allFrames: true });
      return async () => {
        this.mayPass = undefined;
      };
    },
  };
}
