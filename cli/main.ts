#!/usr/bin/env node
import { CommanderError } from 'commander';
import type { CommonOptions } from './context';
import { EXIT, exitCodeOf } from './failure';
import { watchInterrupts } from './interrupts';
import { createProgram } from './program';
import type { Ending } from './see-through';
import { Terminal } from './terminal/terminal';

// A closed terminal or pipe (`| head`) must not cost the export.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});

const program = createProgram(async (action) => {
  end(await action({ options, terminal, interrupt: watchInterrupts() }));
});
// Commander fills in this same object as it parses.
const options = program.opts<CommonOptions>();
const terminal = new Terminal(options);

function end({ exitCode, error }: Ending): void {
  if (error) terminal.alert(`dragline: ${error}`);
  process.exitCode = exitCode;
}

function endingFor(thrown: unknown): Ending {
  if (!(thrown instanceof CommanderError))
    return { exitCode: exitCodeOf(thrown), error: (thrown as Error).message };
  if (thrown.exitCode === 0) return { exitCode: EXIT.finished };
  const hasShownHelp = thrown.code === 'commander.help';
  return {
    exitCode: EXIT.usage,
    error: hasShownHelp ? undefined : thrown.message.replace(/^error: /, ''),
  };
}

await program.parseAsync().catch((thrown) => {
  const ending = endingFor(thrown);
  if (ending.error) terminal.result(ending, []);
  end(ending);
});
