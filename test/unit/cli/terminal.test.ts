import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Terminal } from '../../../cli/terminal/terminal';
import { plain, plainJson } from '../../../cli/terminal/text';

const hostileText = fc.string({
  unit: fc.oneof(
    fc.constantFrom(
      '\u001b',
      '\u009b',
      '\u0007',
      '\r',
      '\n',
      '\u007f',
      '\u202e',
      '\u2028',
      '\\',
      '"',
    ),
    fc.string({ unit: 'grapheme', minLength: 1, maxLength: 1 }),
  ),
});
const STEERING = /[\p{Cc}\u202a-\u202e\u2028]/u;

function terminalWith(options, stderr = {}) {
  const written = { stdout: '', stderr: '' };
  const stream = (name) => ({
    write(text) {
      written[name] += text;
    },
  });
  const streams = { stdout: stream('stdout'), stderr: { ...stream('stderr'), ...stderr } };
  return { terminal: new Terminal(options, streams), written };
}

test('no text can steer the terminal, and JSON still reads back exactly', () => {
  const holds = fc.property(hostileText, (text) => {
    expect(plain(text)).not.toMatch(STEERING);
    expect(plainJson({ text })).not.toMatch(STEERING);
    expect(JSON.parse(plainJson({ text }))).toEqual({ text });
  });
  fc.assert(holds, { seed: 1 });
});

test('ordinary text in any script is left alone', () => {
  expect(plain('Café – 東京 – שלום')).toBe('Café – 東京 – שלום');
});

test('the bar fits the window and is erased before the result', () => {
  const { terminal, written } = terminalWith({}, { isTTY: true, columns: 30 });
  terminal.progress(1, 2, 'Running: 1 of 2 captured');
  terminal.summary({}, ['Done']);
  const erase = '\r\u001b[K';
  expect(written).toEqual({
    stderr: `${erase}${'█'.repeat(12)}${'░'.repeat(12)} Runn${erase}`,
    stdout: 'Done\n',
  });
});

test('--quiet leaves only what needs the user, and --json only the data', () => {
  const { terminal, written } = terminalWith({ quiet: true, json: true });
  terminal.progress(1, 2, 'progress');
  terminal.note('note');
  terminal.alert('alert');
  terminal.summary({ pages: 1 }, ['line']);
  expect(written).toEqual({ stderr: 'alert\n', stdout: '{"pages":1}\n' });
});
