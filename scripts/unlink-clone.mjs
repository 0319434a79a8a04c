// Plain JavaScript, because it runs before anything is installed.
//
// `npm install -g <git URL>` builds in a temporary clone, with a second `npm install` that inherits
// the -g. That one replaces the package's new folder with a link to the clone, so the package is
// unpacked into the clone and deleted with it. This puts the folder back. Whatever npm had put in
// it is lost, which is why the package bundles its dependencies.
import { execSync } from 'node:child_process';
import { existsSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';

const { _PACOTE_NO_PREPARE_: isClone, npm_config_global: isGlobal, npm_package_name } = process.env;

if (isClone && isGlobal) {
  const folder = join(execSync('npm root', { encoding: 'utf8' }).trim(), npm_package_name);
  if (existsSync(folder) && realpathSync(folder) === realpathSync('.')) {
    unlinkSync(folder);
    mkdirSync(folder);
  }
}
