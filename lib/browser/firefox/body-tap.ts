import browser from 'webextension-polyfill';
import { type Bytes, type Exchange, joinBytes } from '../../capture/exchange';
import { LIMITS } from '../../crawl/limits';

export type Content = Pick<Exchange, 'body' | 'gap'>;

export interface TapOptions {
  /** The page gets no byte until this resolves, and none at all if it resolves to false. */
  mayPass?: Promise<boolean>;
  onData?(): void;
}

/** Copies a response's body on its way to the page. Only a blocking listener may call it. */
export function tapBody(requestId: string, { mayPass, onData }: TapOptions): Promise<Content> {
  const filter = browser.webRequest.filterResponseData(requestId);
  const { promise, resolve } = Promise.withResolvers<Content>();
  const parts: Bytes[] = [];
  let size = 0;
  let turn = mayPass;

  function inTurn(step: (passes: boolean) => void): void {
    const take = (passes: boolean): boolean => {
      // The page may have dropped the request meanwhile.
      if (filter.status !== 'failed' && filter.status !== 'closed') step(passes);
      return passes;
    };
    if (turn) turn = turn.then(take);
    else take(true);
  }

  filter.ondata = ({ data }) => {
    inTurn((passes) => passes && filter.write(data));
    size += data.byteLength;
    onData?.();
    if (size <= LIMITS.bodyBytes) parts.push(new Uint8Array(data));
    else {
      parts.length = 0;
      resolve({ gap: 'too-large' });
      inTurn((passes) => passes || filter.close());
    }
  };
  filter.onstop = () => {
    inTurn(() => filter.close());
    resolve({ body: joinBytes(parts.splice(0)) });
  };
  filter.onerror = () => resolve({ gap: 'unavailable' });
  return promise;
}
