import { readdirSync } from 'node:fs';
import { failures } from './support/checks';

// `npm run soak -- NAME [options]` runs NAME.soak.ts, which reads its options from process.argv.
const names = readdirSync(import.meta.dirname).flatMap(
  (file) => /^(.+)\.soak\.ts$/.exec(file)?.[1] ?? [],
);
const [name] = process.argv.splice(2, 1);

if (name && !names.includes(name)) {
  console.error(`There is no scenario named "${name}". There are: ${names.join(', ')}.`);
  process.exit(2);
}
for (const scenario of name ? [name] : names) {
  console.log(`\n${scenario}`);
  await import(`./${scenario}.soak.ts`);
}
console.log(failures.length > 0 ? `\n${failures.length} checks failed.` : '\nAll checks passed.');
process.exit(failures.length > 0 ? 1 : 0);
