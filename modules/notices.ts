import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { addViteConfig, defineWxtModule } from 'wxt/modules';

const FILE = 'NOTICES.txt';
const PACKAGE_FOLDER = /^.*\/node_modules\/(@[^/]+\/)?[^/]+/;

function noticeOf(folder: string): string {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const texts = readdirSync(folder)
    .filter((file) => /^(licen[cs]e|notice)/i.test(file))
    .map((file) => readFileSync(join(folder, file), 'utf8').trim());
  return [`${name} ${version} (${license})`, ...texts].join('\n\n');
}

/** Puts the licences of the packages that a build bundles beside it, as those licences require. */
export default defineWxtModule((wxt) => {
  const folders = new Set<string>();
  const collect = (id: string): void => {
    const [folder] = PACKAGE_FOLDER.exec(id.replace('\0', '')) ?? [];
    if (folder) folders.add(folder);
  };
  addViteConfig(wxt, () => ({
    plugins: [
      {
        name: 'notices',
        generateBundle(_, bundle) {
          for (const output of Object.values(bundle)) {
            const sources = output.type === 'chunk' ? output.moduleIds : output.originalFileNames;
            for (const source of sources)
              collect(source.startsWith('node_modules') ? `./${source}` : source);
          }
        },
      },
    ],
  }));
  wxt.hook('build:done', (_, output) => {
    const notices = [...new Set([...folders].map(noticeOf))].sort();
    writeFileSync(join(wxt.config.outDir, FILE), `${notices.join(`\n\n${'-'.repeat(80)}\n\n`)}\n`);
    output.publicAssets.push({ type: 'asset', fileName: FILE });
  });
});
