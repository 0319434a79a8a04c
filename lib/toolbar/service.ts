import browser from 'webextension-polyfill';
import { currentRuns } from '../store/current-run';
import type { Database } from '../store/database';
import { watchQuery } from '../store/watch';
import { type Badge, badgeFor } from './badge';
import { hasAcceptedNotice } from './first-use';
import { runShortcut, type ShortcutContext } from './shortcuts';

/** Each change has the browser draw its toolbar again. */
const REST_MS = 1000;

/** Keeps the toolbar button's badge current. */
export function serveBadge(db: Database): void {
  let shown: Badge | undefined;
  function show(badge: Badge): void {
    const { text, color, title } = badge;
    if (text !== shown?.text) void browser.action.setBadgeText({ text });
    if (color !== shown?.color) void browser.action.setBadgeBackgroundColor({ color });
    if (title !== shown?.title) void browser.action.setTitle({ title });
    shown = badge;
  }
  watchQuery(async () => badgeFor((await currentRuns(db))[0]), show, console.error, REST_MS);
}

export function serveShortcuts(
  db: Database,
  handlers: ShortcutContext['handlers'],
  ready: Promise<unknown>,
): void {
  browser.commands.onCommand.addListener(async (name, tab) => {
    await ready;
    const context = { db, handlers, hasAcceptedNotice };
    // The popup is also where a failure's reason can be seen.
    const isDone = await runShortcut(context, name, tab).catch(() => false);
    if (!isDone) await browser.action.openPopup();
  });
}
