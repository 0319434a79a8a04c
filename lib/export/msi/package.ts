import type { Bytes } from '../../capture/exchange';
import { SEQUENCES } from './actions';
import { Cabinet } from './cabinet';
import { compoundFile } from './container';
import type { Row } from './schema';
import { summaryInformation } from './summary';
import { encodeTables } from './tables';

const CABINET_NAME = 'files.cab';
const FEATURE = 'Capture';
const ROOT = 'INSTALLDIR';
const VITAL_FILE = 512;
/** The folder that all packages share. Its fixed ID lets the last one to go remove it. */
const SHARED_FOLDER = {
  Component: 'Dragline',
  ComponentId: '{5B0C7E52-8A41-4D36-9F6B-2E1D73C4A908}',
  Directory_: 'Dragline',
  Attributes: 0,
};

const newGuid = () => `{${crypto.randomUUID().toUpperCase()}}`;

function componentOf(directory: string, KeyPath?: string): Row {
  return {
    Component: directory,
    ComponentId: newGuid(),
    Directory_: directory,
    Attributes: 0,
    KeyPath,
  };
}

/** The installer wants an 8.3 name beside each long one, distinct within the folder. */
const withShortName = (id: string, name: string) => `${id}~1|${name}`;
const identifier = (letter: string, index: number) => letter + index.toString(36).toUpperCase();

/** One Windows Installer package, which installs its files under Program Files\Dragline\`folder`. */
export class InstallerPackage {
  private readonly cabinet: Cabinet;
  private readonly files: Row[] = [];
  private readonly directories = new Map<string, Row>();
  /**
   * One for each folder that holds files, since one for each file would slow the installer. The
   * root always has one, so that removing any part of a site clears the folders that it empties.
   */
  private readonly components = new Map([[ROOT, componentOf(ROOT)]]);

  constructor(
    private readonly folder: string,
    private readonly createdAt: Date,
  ) {
    this.cabinet = new Cabinet(createdAt);
  }

  get fileCount(): number {
    return this.files.length;
  }

  get size(): number {
    return this.cabinet.size;
  }

  /** `path` is relative, with forward slashes, and legal on Windows. */
  async add(path: string, bytes: Bytes): Promise<void> {
    const names = path.split('/');
    const File = identifier('F', this.files.length);
    const FileName = withShortName(File, names.pop() ?? '');
    const id = this.directoryId(names);
    if (!this.components.has(id)) this.components.set(id, componentOf(id, File));
    const Sequence = this.files.length + 1;
    const FileSize = bytes.length;
    this.files.push({ File, Component_: id, FileName, FileSize, Attributes: VITAL_FILE, Sequence });
    await this.cabinet.add(File, bytes);
  }

  private directoryId(names: string[]): string {
    if (names.length === 0) return ROOT;
    const path = names.join('/');
    const known = this.directories.get(path);
    if (known) return known.Directory as string;
    const Directory_Parent = this.directoryId(names.slice(0, -1));
    const Directory = identifier('D', this.directories.size);
    const DefaultDir = withShortName(Directory, names.at(-1) ?? '');
    this.directories.set(path, { Directory, Directory_Parent, DefaultDir });
    return Directory;
  }

  async finish(productName: string): Promise<Bytes> {
    const properties = {
      ProductName: productName,
      ProductCode: newGuid(),
      UpgradeCode: newGuid(),
      ProductVersion: '1.0.0',
      ProductLanguage: '1033',
      Manufacturer: 'Dragline',
      ALLUSERS: '1',
      ARPNOMODIFY: '1',
    };
    const components = [SHARED_FOLDER, ...this.components.values()];
    const tables = encodeTables({
      ...SEQUENCES,
      Property: Object.entries(properties).map(([Property, Value]) => ({ Property, Value })),
      Directory: [
        { Directory: 'TARGETDIR', DefaultDir: 'SourceDir' },
        { Directory: 'ProgramFilesFolder', Directory_Parent: 'TARGETDIR', DefaultDir: '.' },
        { Directory: 'Dragline', Directory_Parent: 'ProgramFilesFolder', DefaultDir: 'Dragline' },
        {
          Directory: ROOT,
          Directory_Parent: 'Dragline',
          DefaultDir: withShortName('SITE', this.folder),
        },
        ...this.directories.values(),
      ],
      Component: components,
      Feature: [{ Feature: FEATURE, Title: FEATURE, Level: 1, Directory_: ROOT, Attributes: 0 }],
      FeatureComponents: components.map((it) => ({ Feature_: FEATURE, Component_: it.Component })),
      CreateFolder: [SHARED_FOLDER.Directory_, ROOT].map((id) => ({
        Directory_: id,
        Component_: id,
      })),
      File: this.files,
      Media: [{ DiskId: 1, LastSequence: this.files.length, Cabinet: `#${CABINET_NAME}` }],
    });
    return compoundFile({
      tables,
      cabinet: { name: CABINET_NAME, bytes: await this.cabinet.finish() },
      summary: summaryInformation(productName, newGuid(), this.createdAt),
    });
  }
}
