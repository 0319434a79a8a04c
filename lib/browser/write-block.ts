import type { Exchange } from '../capture/exchange';
import type { ControlCalls } from '../page/controls/control';

export interface OutgoingRequest
  extends Pick<Exchange, 'url' | 'method' | 'kind' | 'requestHeaders' | 'requestBody'> {
  isTopDocument: boolean;
}

/** What exploring needs of a tab. */
export interface Explorable {
  callControls<Name extends keyof ControlCalls>(
    name: Name,
    args: Parameters<ControlCalls[Name]>,
  ): Promise<ReturnType<ControlCalls[Name]>>;
  /** Sends only the requests that `mayPass`. Returns what lifts the block. */
  blockRequests(mayPass: (request: OutgoingRequest) => boolean): Promise<() => Promise<void>>;
  /** The URLs of the sockets that the page, its frames and its workers have open. */
  openSockets(): string[];
}
