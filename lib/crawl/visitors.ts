import type { CrawlTab, CrawlTabOptions, PageLink } from '../browser/tab';
import { pageText } from '../capture/compare/page-text';
import { readPage } from '../capture/read-page';
import type { PageReading } from '../capture/reading';
import type { RunContext } from '../run/activity';
import { readPrivate } from '../store/run-queries';
import { createFetchVisitor } from './fetch/visitor';
import { createGuard } from './guard/guard';
import { mayCarryCredentials } from './own-requests';
import { createScope } from './scope';
import { SIGN_ON_WORDS } from './sign-in-page';
import { Habits } from './tabs/habits';
import { InPlaceVisitor } from './tabs/in-place-visitor';
import { RefreshTurns } from './tabs/refresh-turns';
import { SharedSession } from './tabs/shared-session';
import { type TabServices, TabVisitor } from './tabs/tab-visitor';
import { WholeFiles } from './tabs/whole-files';
import type { Throttle } from './throttle';
import type { Visit, Visitor } from './visit';

export interface CrawlBrowser {
  openTab(options: CrawlTabOptions): Promise<CrawlTab>;
  borrowTab(tabId: number, options: CrawlTabOptions): Promise<CrawlTab>;
  linkToPage(tabId: number): PageLink;
}

/** Whether a page that the user sees signed in came up signed out in a fresh tab. */
function lostSignIn(own: PageReading, fresh: Visit): boolean {
  if (own.asksForSignIn) return false;
  if (fresh.kind !== 'page') return fresh.status === 401;
  const { asksForSignIn, url, links, snapshot } = fresh.reading;
  if (asksForSignIn || (url !== own.url && SIGN_ON_WORDS.test(url))) return true;
  return links.length < own.links.length / 2 && SIGN_ON_WORDS.test(pageText(snapshot));
}

/** The tab that the run was started from, while it still shows a page of this site. */
async function usersPage(context: RunContext, browser: CrawlBrowser, site: number) {
  const { db, run } = context;
  const tabId = await readPrivate<number>(db, run.id, 'tabId');
  const home = context.sites[site];
  if (tabId === undefined || !home) return undefined;
  const link = browser.linkToPage(tabId);
  const reading = await readPage(link).catch(() => undefined);
  if (!reading || createScope(home, run.settings).check(reading.url)) return undefined;
  return { tabId, link, reading };
}

/** Chooses how a site's URLs are got: by plain requests, in background tabs, or in the user's tab. */
export async function visitorsFor(
  context: RunContext,
  browser: CrawlBrowser,
  throttle: Throttle,
  site: number,
): Promise<() => Visitor> {
  const { crew } = context;
  if (crew) return () => crew.createVisitor();
  const { settings } = context.run;
  const withCredentials = (url: string): boolean => mayCarryCredentials(context, url);
  const plain = (): Visitor => createFetchVisitor({ settings, withCredentials });
  if (!settings.render) return plain;
  const services: TabServices = {
    context,
    throttle,
    openTab: browser.openTab,
    session: await SharedSession.load(context),
    habits: new Habits(),
    wholeFiles: new WholeFiles(plain()),
    refreshTurns: new RefreshTurns(),
  };
  const inBackground = (): TabVisitor => new TabVisitor(services);
  const page = await usersPage(context, browser, site);
  if (!page) return inBackground;
  if (!services.session.storage) await services.session.takeFrom(page.link);

  const guard = createGuard(settings);
  const vetRedirect = (url: string) => guard({ url, source: 'redirect' });
  const { url } = page.reading;
  if (vetRedirect(url)) return inBackground;
  const trial = inBackground();
  const fresh = await trial.visit({ url, vetRedirect }, context.aborted).catch(() => undefined);
  await trial.close();
  if (!fresh || !lostSignIn(page.reading, fresh)) return inBackground;

  context.log('info', 'Loading a page loses the sign-in, so the crawl follows links in your tab.');
  throttle.limitTo(1);
  const borrowed = { open: (options: CrawlTabOptions) => browser.borrowTab(page.tabId, options) };
  return () => new InPlaceVisitor(services, borrowed, inBackground());
}
