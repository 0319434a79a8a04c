import { accessSync, constants, statSync } from 'node:fs';
import { basename, delimiter, join } from 'node:path';

const NAMES = [
  'chromium',
  'chromium-browser',
  'google-chrome-stable',
  'google-chrome',
  'microsoft-edge',
];
const MAC_APPLICATIONS = ['Chromium', 'Google Chrome', 'Microsoft Edge'];
const WINDOWS_PROGRAMS = [
  'Chromium/Application/chrome.exe',
  'Google/Chrome/Application/chrome.exe',
  'Microsoft/Edge/Application/msedge.exe',
];

export function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

export function findOnPath(name: string): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  return folders.map((folder) => join(folder, name)).find(isProgram);
}

function usualPlaces(macPrograms: string[], windowsPrograms: string[]): string[] {
  if (process.platform === 'darwin') return macPrograms.map((path) => `/Applications/${path}`);
  const roots = ['LOCALAPPDATA', 'PROGRAMFILES', 'PROGRAMFILES(X86)'].flatMap(
    (name) => process.env[name] ?? [],
  );
  return windowsPrograms.flatMap((program) => roots.map((root) => join(root, program)));
}

/** An installed browser of the Chromium family. */
export function findChromium(): string | undefined {
  const macPrograms = MAC_APPLICATIONS.map((name) => `${name}.app/Contents/MacOS/${name}`);
  return (
    NAMES.map(findOnPath).find(Boolean) ??
    usualPlaces(macPrograms, WINDOWS_PROGRAMS).find(isProgram)
  );
}

export function findFirefox(): string | undefined {
  const places = usualPlaces(
    ['Firefox.app/Contents/MacOS/firefox'],
    ['Mozilla Firefox/firefox.exe'],
  );
  return ['firefox-esr', 'firefox'].map(findOnPath).find(Boolean) ?? places.find(isProgram);
}

/** A program given by its path is taken for a Firefox by its name. */
export function isFirefox(executable: string): boolean {
  return /firefox/i.test(basename(executable));
}
