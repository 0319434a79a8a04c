import { createRequire } from 'node:module';

// Mozilla's store runs this linter, and refuses a package in which it finds an error.
const { createInstance } = createRequire(import.meta.url)('addons-linter');
const config = { _: ['.output/firefox-mv3'], logLevel: 'fatal', output: 'none' };
const { errors } = await createInstance({ config, runAsBinary: false }).run();
for (const { file, message } of errors) console.error(`${file}: ${message}`);
console.error(`addons-linter found ${errors.length} errors.`);
process.exitCode = errors.length > 0 ? 1 : 0;
