import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import JSZip from 'jszip';
import { name, version } from '../package.json';
import { filesIn, sourcePaths } from './source-stamp';

/** One date for every file, so that the same build gives the same archive. */
const FILE_OPTIONS = { date: new Date(Date.UTC(2000, 0)), createFolders: false };

function zipOf(folder: string, paths = filesIn(folder)): JSZip {
  const zip = new JSZip();
  for (const path of paths) zip.file(path, readFileSync(join(folder, path)), FILE_OPTIONS);
  return zip;
}

/** The Chrome Web Store gives an extension its ID, and refuses a new one that brings a key. */
function withoutKey(folder: string): JSZip {
  const { key: _, ...manifest } = JSON.parse(readFileSync(join(folder, 'manifest.json'), 'utf8'));
  return zipOf(folder).file('manifest.json', JSON.stringify(manifest), FILE_OPTIONS);
}

/** What the browsers' stores take of the current build, by file name. */
export function storePackages(): Record<string, JSZip> {
  const manual = filesIn('docs').map((path) => `docs/${path}`);
  const sources = [...sourcePaths(), 'README.md', 'CHANGELOG.md', 'LICENSE', ...manual];
  return {
    [`${name}-${version}-chrome.zip`]: withoutKey('.output/chrome-mv3'),
    [`${name}-${version}-firefox.zip`]: zipOf('.output/firefox-mv3'),
    [`${name}-${version}-sources.zip`]: zipOf('.', sources),
  };
}
