import { safeName } from './safe-name';

const LONGEST_PATH = 200;
const LONGEST_FOLDER_PATH = 120;
const LONGEST_FOLDER_NAME = 60;
const LONGEST_FILE_NAME = 100;
const ROOM_FOR_A_NUMBER = 8;

/** Where a file should go, in any characters and at any length. */
export interface WantedPath {
  folders: string[];
  stem: string;
  /** With its dot. Short and legal already. */
  extension: string;
}

/** Equal for names that Windows or macOS would take for the same. */
const folded = (path: string) => path.toLowerCase().toUpperCase().normalize('NFC');

/** Hands out paths that are legal, short, and distinct on every common file system. */
export class Paths {
  /** Each path that is taken, folded, with the last number tried for a namesake of it. */
  readonly #taken = new Map<string, number>();
  /** Folders whose names differ only by case become one, spelled as first met. */
  readonly #folders = new Map<string, string>();

  claim({ folders, stem, extension }: WantedPath): string {
    let folder = '';
    for (const text of folders) {
      const name = safeName(text, LONGEST_FOLDER_NAME);
      if (folder.length + name.length + ROOM_FOR_A_NUMBER > LONGEST_FOLDER_PATH) break;
      folder = this.#folder(folder + name);
    }
    const room = LONGEST_PATH - folder.length - extension.length - ROOM_FOR_A_NUMBER;
    return this.#free(folder + safeName(stem, Math.min(room, LONGEST_FILE_NAME)), extension);
  }

  #folder(wanted: string): string {
    const key = folded(wanted);
    const folder = this.#folders.get(key) ?? `${this.#free(wanted, '')}/`;
    this.#folders.set(key, folder);
    return folder;
  }

  #free(start: string, extension: string): string {
    // Joining makes one flat string, where + would keep every piece for as long as the path.
    let path = [start, extension].join('');
    const wanted = folded(path);
    let key = wanted;
    let number = this.#taken.get(wanted) ?? 1;
    while (this.#taken.has(key)) {
      path = `${start}_${++number}${extension}`;
      key = folded(path);
    }
    this.#taken.set(key, 1).set(wanted, number);
    return path;
  }
}

const NEEDS_ESCAPE = /[^\w./@=,+-]+/g;

function escapeRun(run: string): string {
  // Quotes and brackets too, so that the result can stand in an unquoted url().
  return encodeURIComponent(run).replace(/[!'()]/g, (it) => `%${it.charCodeAt(0).toString(16)}`);
}

/** The relative URL by which the file at `from` reaches the one at `to`. */
export function hrefBetween(from: string, to: string): string {
  let shared = 0;
  for (let i = 0; i < from.length && from[i] === to[i]; i++) if (from[i] === '/') shared = i + 1;
  const climb = '../'.repeat(from.slice(shared).split('/').length - 1);
  return climb + to.slice(shared).replace(NEEDS_ESCAPE, escapeRun);
}
