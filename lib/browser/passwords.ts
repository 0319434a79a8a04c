import browser, { type WebRequest } from 'webextension-polyfill';
import type { Challenges } from '../crawl/connection/challenges';

type Demand = WebRequest.OnAuthRequiredDetailsType;

/** Answers the demands of servers and proxies for a password. Returns what stops that. */
export function answerChallenges(
  challenges: Challenges,
  isFromRun: (request: Demand) => boolean,
  isManual: boolean,
): () => void {
  const answer = (demand: Demand): WebRequest.BlockingResponse => {
    const { requestId, url, responseHeaders = [] } = demand;
    const isOurs = isFromRun(demand);
    const authCredentials = challenges.answer({
      ...demand.challenger,
      requestId,
      url,
      from: demand.isProxy ? 'proxy' : 'site',
      isOurs,
      isRelayed: responseHeaders.some(({ name }) => name.toLowerCase() === 'via'),
    });
    // Left alone, the browser would prompt in a tab that nobody sees, until the page timed out.
    return authCredentials ? { authCredentials } : { cancel: isOurs && !isManual };
  };
  const { onAuthRequired } = browser.webRequest;
  onAuthRequired.addListener(answer, { urls: ['<all_urls>'] }, ['blocking', 'responseHeaders']);
  return () => onAuthRequired.removeListener(answer);
}
