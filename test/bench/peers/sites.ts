import { existsSync } from 'node:fs';
import { canInstallPackages, installPackages } from '../../../cli/debian-packages';

/** Real sites, as Debian packages them. */
const SITES = {
  python: { package: 'python3.11-doc', folder: '/usr/share/doc/python3.11/html' },
  postgresql: { package: 'postgresql-doc-15', folder: '/usr/share/doc/postgresql-doc-15/html' },
  // Made by Doxygen: scripts build each page's menus and its navigation tree.
  eigen: { package: 'libeigen3-doc', folder: '/usr/share/doc/libeigen3-dev/html' },
  // Every page runs jQuery UI and 5 MB of search indexes.
  java: { package: 'openjdk-17-doc', folder: '/usr/share/doc/openjdk-17-doc/api' },
};

/** The folder of a named site, installed if need be. Any other name is itself a folder. */
export function siteFolder(name: string): string {
  const site = SITES[name];
  const folder = site?.folder ?? name;
  if (site && !existsSync(folder) && canInstallPackages())
    installPackages([site.package], console.error);
  if (existsSync(folder)) return folder;
  console.error(
    site
      ? `${folder} is missing. Install Debian's ${site.package}.`
      : `--site takes a folder or one of ${Object.keys(SITES).join(', ')}.`,
  );
  process.exit(2);
}
