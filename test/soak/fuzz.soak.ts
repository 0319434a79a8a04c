import { Worker } from 'node:worker_threads';
import { check } from './support/checks';
import { FUZZ_TARGETS } from './support/fuzz-targets';
import { readOptions } from './support/options';
import { seededRandom } from './support/random';

const options = readOptions({
  targets: FUZZ_TARGETS.map(({ name }) => name),
  cases: 500,
  length: 32_000,
  seed: 1,
});
/** Below this, noise hides how time grows. */
const NOTICEABLE_MS = 15;
/** For four times the text: linear time gives 4, and quadratic time 16. */
const MOST_GROWTH = 9;
const MOST_FINDINGS = 3;

// A thread of its own, because a hang stops this one.
const watchdog = new Worker(
  `let timer;
  require('node:worker_threads').parentPort.on('message', (label) => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      require('node:fs').writeSync(1, 'FAILED: hangs: ' + label + '\\n');
      process.kill(process.pid, 'SIGKILL');
    }, 120_000);
  });`,
  { eval: true, execArgv: [] },
);

/** Text that repeats a part, and maybe later its counterpart, is what makes a parser slow or deep. */
function textOf([start, opening, middle, closing, end]: string[], length: number) {
  const times = Math.ceil(length / (opening.length + closing.length));
  return start + opening.repeat(times) + middle + closing.repeat(times) + end;
}

async function cpuMs(feed, text: string) {
  const before = process.cpuUsage();
  try {
    await feed(text);
  } catch (error) {
    if (error.name !== 'InputError') throw error;
  }
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

/** It must show at two sizes and twice over, as one pause to collect garbage can look the same. */
async function slowness(feed, shape: string[]) {
  const at = (scale: number) => cpuMs(feed, textOf(shape, options.length * scale));
  const first = await at(1);
  if (first < NOTICEABLE_MS || first < (await at(1 / 4)) * MOST_GROWTH) return undefined;
  const usual = Math.min(first, await at(1));
  if (usual < NOTICEABLE_MS) return undefined;
  const long = usual > 300 ? undefined : await at(4);
  if (long < usual * MOST_GROWTH || usual < (await at(1 / 4)) * MOST_GROWTH) return undefined;
  return `time grows faster than the text, to ${Math.round(usual)} ms`;
}

for (const { name, pieces, feed } of FUZZ_TARGETS) {
  if (!options.targets.includes(name)) continue;
  const random = seededRandom(options.seed);
  const upTo = (most: number) => Math.floor(random() * (most + 1));
  const some = (count: number) =>
    Array.from({ length: count }, () => pieces[upTo(pieces.length - 1)]).join('');
  let tried = 0;
  for (let findings = 0; tried < options.cases && findings < MOST_FINDINGS; tried++) {
    // Every piece is first repeated alone.
    const opening = pieces[tried] ?? some(1 + upTo(1));
    const shape = [some(upTo(2)), opening, some(upTo(1)), some(upTo(1) * upTo(1)), some(upTo(2))];
    const jumble = some(upTo(30));
    const label = `${name} on ${JSON.stringify(shape)} or ${JSON.stringify(jumble)}`;
    watchdog.postMessage(label);
    const finding = await cpuMs(feed, jumble)
      .then(() => slowness(feed, shape))
      .catch((error) => error.stack.split('\n', 3).join(' '));
    check(!finding, label, finding);
    if (finding) findings += 1;
  }
  console.log(`${name}: ${tried} cases`);
}
await watchdog.terminate();
