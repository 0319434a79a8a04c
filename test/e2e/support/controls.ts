import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import type { Page } from 'puppeteer-core';
import { type Extension, launchExtension } from './extension';
import { IN_FIREFOX } from './firefox';

const PATIENCE = { timeout: 90_000 };

/** A control by its exact accessible name, as a screen reader finds it. */
export function control(page: Page, name: string, role = 'button') {
  return page.locator(`::-p-aria([name="${name}"][role="${role}"])`).setTimeout(PATIENCE.timeout);
}

/** Clicks once the control takes presses. */
export function press(page: Page, name: string, role = 'button') {
  return control(page, name, role)
    .filter((element) => element.ariaDisabled !== 'true')
    .click();
}

/** Such a field has no role of its own, and Firefox lends it none. */
function passwordField(page: Page, name: string) {
  const find = (name) =>
    [...document.querySelectorAll('[type=password]')].find(
      (it) => it.labels[0].textContent === name && it.checkVisibility(),
    );
  return page.waitForFunction(find, PATIENCE, name);
}

/** Types over what a field holds. A locator's `fill` empties it unannounced, which a redraw undoes. */
export async function enter(page: Page, name: string, text: string, role = 'textbox') {
  const field = await (role === 'password'
    ? passwordField(page, name)
    : control(page, name, role).waitHandle());
  await field.evaluate((input) => {
    input.focus();
    input.select();
  });
  // In Firefox, Puppeteer can insert only one character at a time.
  if (IN_FIREFOX)
    await page.evaluate((text) => document.execCommand('insertText', false, text), text);
  else await page.keyboard.sendCharacter(text);
}

export async function unfold(page: Page, title: string) {
  await page.locator(`summary ::-p-text(${title})`).setTimeout(PATIENCE.timeout).click();
}

export async function sees(page: Page, text: string, where = 'body') {
  const isShown = (text, where) => document.querySelector(where)?.textContent.includes(text);
  await page.waitForFunction(isShown, { ...PATIENCE, polling: 50 }, text, where).catch(async () => {
    const shown = await page.$eval('body', (body) => body.textContent);
    throw new Error(`"${text}" is not in ${where}. The screen shows:\n${shown}`);
  });
}

/** The accessible name of what has the keyboard's focus. */
export function focused(page: Page) {
  return page.evaluate(() => {
    const { ariaLabel, labels, textContent } = document.activeElement;
    return ariaLabel ?? labels?.[0]?.textContent ?? textContent;
  });
}

/** Firefox does not report an extension's file dialog, so the click that would open it is caught. */
async function chooseUnseen(page: Page, button: string, path: string) {
  await page.evaluate(() => {
    for (const input of document.querySelectorAll('[type=file]')) {
      input.onclick = (event) => {
        event.preventDefault();
        globalThis.choosing = input;
      };
    }
    globalThis.choosing = undefined;
  });
  await press(page, button);
  await (await page.waitForFunction('choosing', PATIENCE)).evaluate(
    (input, name, base64) => {
      const chosen = new DataTransfer();
      chosen.items.add(new File([Uint8Array.fromBase64(base64)], name));
      input.files = chosen.files;
      input.dispatchEvent(new Event('change', { bubbles: true }));
    },
    basename(path),
    readFileSync(path, 'base64'),
  );
}

export async function chooseFile(page: Page, button: string, path: string) {
  if (IN_FIREFOX) return chooseUnseen(page, button, path);
  const [chooser] = await Promise.all([page.waitForFileChooser(PATIENCE), press(page, button)]);
  await chooser.accept([path]);
}

/** Has Firefox draw an extension's page although another tab is in front. */
export function keepDrawn(ext: Extension, path: string) {
  return ext.inWindow(`
    while (gBrowser._switcher) await new Promise((resolve) => setTimeout(resolve, 20));
    gBrowser.browsers.findLast((it) => it.currentURI.filePath === '/${path}').docShellIsActive = true`);
}

/** Puppeteer reaches only tabs in Firefox, so one stands in for the popup or the sidebar. */
async function behindTheActiveTab(ext: Extension, path: string) {
  const page = await ext.browser.newPage({ background: true });
  await page.goto(ext.url(path));
  await keepDrawn(ext, path);
  return page;
}

/** The page that `open` makes the browser show: a real popup or side panel. */
export async function opened(ext: Extension, path: string, open: () => Promise<unknown>) {
  if (IN_FIREFOX) return behindTheActiveTab(ext, path);
  const before = new Set(ext.browser.targets());
  const [target] = await Promise.all([
    ext.browser.waitForTarget((it) => it.url() === ext.url(path) && !before.has(it), PATIENCE),
    open(),
  ]);
  return target.asPage();
}

export function openPopup(ext: Extension) {
  return opened(ext, 'popup.html', () => ext.page.evaluate(() => chrome.action.openPopup()));
}

/** A browser, a folder for the test's files, and a look into Downloads. */
export async function launchWithDownloads() {
  const scratch = mkdtempSync(join(tmpdir(), 'dragline-screens-'));
  const ext = await launchExtension();
  const { downloads } = ext;
  return {
    ...ext,
    scratch,
    /** The path of a finished download, or nothing yet. */
    downloaded: (name: RegExp) =>
      readdirSync(downloads, { recursive: true })
        .filter((path) => name.test(path))
        .map((path) => join(downloads, path))
        // Firefox holds the name with an empty file meanwhile.
        .find((path) => statSync(path, { throwIfNoEntry: false })?.size),
    async close() {
      await ext.close();
      rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}

export type DownloadingExtension = Awaited<ReturnType<typeof launchWithDownloads>>;
