import { rmSync, writeFileSync } from 'node:fs';
import { build as bundle } from 'esbuild';
import { build as buildExtension } from 'wxt';
import { STAMP_FILE, sourceStamp } from './source-stamp';

const stamp = sourceStamp();
rmSync(STAMP_FILE, { force: true });

for (const browser of ['chrome', 'firefox']) await buildExtension({ browser });
await bundle({
  entryPoints: { dragline: 'cli/main.ts' },
  outdir: '.output/cli',
  outExtension: { '.js': '.mjs' },
  bundle: true,
  platform: 'node',
  format: 'esm',
  target: 'node20',
  external: ['puppeteer-core', '@puppeteer/browsers', 'commander', 'ws', 'bullmq', 'ioredis'],
});

// Written last, so that a build which was cut short is never taken for a current one.
writeFileSync(STAMP_FILE, stamp);
