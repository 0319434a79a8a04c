import { readdirSync } from 'node:fs';
import { cpus, totalmem } from 'node:os';

// `npm run bench -- NAME [options]` runs NAME.bench.ts, which reads its options from process.argv.
const names = readdirSync(import.meta.dirname).flatMap(
  (file) => /^(.+)\.bench\.ts$/.exec(file)?.[1] ?? [],
);
const isNamed = process.argv[2] && !process.argv[2].startsWith('-');
const [name] = isNamed ? process.argv.splice(2, 1) : ['peers'];

if (!names.includes(name)) {
  console.error(`There is no benchmark named "${name}". There are: ${names.join(', ')}.`);
  process.exit(2);
}
const memory = Math.round(totalmem() / 2 ** 30);
console.log(
  `${name}: ${cpus().length} cores (${process.arch}), ${memory} GiB, Node ${process.version}`,
);
await import(`./${name}.bench.ts`);
