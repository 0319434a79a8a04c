import { resolve } from 'node:path';
import { Command, Option } from 'commander';
import { InputError } from '../lib/protocol/input-error';
import { SETTING_NAMES } from '../lib/settings/table';
import { description, version } from '../package.json';
import { crawl } from './commands/crawl';
import { exportRun } from './commands/export';
import { open } from './commands/open';
import { resume } from './commands/resume';
import { listRuns } from './commands/runs';
import { worker } from './commands/worker';
import { type Context, DEFAULT_OPTIONS } from './context';
import { ENDING_LIST } from './output/targets';
import type { Ending } from './see-through';
import { collect, settingOptions } from './setting-flags';

/** Carries out the command that the arguments chose. */
export type Perform = (action: (context: Context) => Promise<Ending>) => Promise<void>;

const outOption = () =>
  new Option(
    '--out <file>',
    `A file to write; may be repeated. Its ending picks the format: ${ENDING_LIST}`,
  ).argParser(collect);

const cookiesOption = () =>
  new Option('--cookies <file>', 'Sign in from a cookies.txt or a Playwright storage state');

const fleetOptions = () => [
  new Option('--redis <url>', 'The Redis through which the workers get their pages'),
  new Option('--store <dir|s3://bucket/prefix>', 'The folder or bucket that all machines share'),
];

function parseProfile(path: string): string {
  // An unset shell variable must not turn the current folder into a profile.
  if (!path) throw new InputError('--profile must name a folder.');
  return resolve(path);
}

function addRunOptions(command: Command): Command {
  command
    .option('--sign-in', 'Show the browser, wait for you to sign in, then go on in it')
    .addOption(cookiesOption())
    .addOption(outOption())
    .addHelpText(
      'after',
      '\nEvery on/off setting also has a --no- form. List settings may be repeated.',
    );
  for (const option of [...fleetOptions(), ...SETTING_NAMES.flatMap(settingOptions)])
    command.addOption(option);
  return command;
}

export function createProgram(perform: Perform): Command {
  const program = new Command('dragline')
    .description(description)
    .version(version)
    .option(
      '--profile <dir>',
      "The browser's user-data directory, which holds the runs",
      parseProfile,
      DEFAULT_OPTIONS.profile,
    )
    .option('--browser <chromium|firefox|path>', 'The browser to start', DEFAULT_OPTIONS.browser)
    .option('--headed', 'Show the browser')
    .option('--json', 'Print the result as JSON')
    .option('--quiet', 'Print no progress and no summary')
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ outputError: () => {} })
    .exitOverride();

  addRunOptions(program.command('crawl'))
    .description('Capture sites and write the result')
    .argument('[url...]', 'Where to start')
    .option('--csv <file>', 'A list of start URLs')
    .option('--workflow <file>', 'URLs and settings, as the extension saves them')
    .action((urls, options) => perform((context) => crawl(context, urls, options)));

  addRunOptions(program.command('resume'))
    .description('Go on with a run that was interrupted or reached its page limit')
    .argument('[run]', 'Its ID, or the start of it (default: the latest unfinished run)')
    .action((id, options) => perform((context) => resume(context, id, options)));

  program
    .command('export')
    .description('Write a stored run to files')
    .argument('[run]', 'Its ID, or the start of it (default: the latest run)')
    .addOption(outOption().makeOptionMandatory())
    .option('--layout <offline|raw>', "The ZIP's layout (default: the run's own)")
    .action((id, options) => perform((context) => exportRun(context, id, options)));

  program
    .command('runs')
    .description("List the profile's runs, newest first")
    .action(() => perform(listRuns));

  program
    .command('open')
    .description('Show a browser with the extension: sign in, or record by hand')
    .argument('[url]', 'A page to open')
    .action((url) => perform((context) => open(context, url)));

  const working = program
    .command('worker')
    .description('Visit pages for any crawl that is given the same --redis and --store');
  for (const option of fleetOptions()) working.addOption(option.makeOptionMandatory());
  working
    .addOption(cookiesOption())
    .option(
      '--account <url>',
      'An HTTP sign-in, as https://USER:PASSWORD@HOST; may be repeated',
      collect,
    )
    .action((options) => {
      const hasProfile = program.getOptionValueSource('profile') !== 'default';
      return perform((context) => worker(context, { ...options, hasProfile }));
    });

  return program;
}
