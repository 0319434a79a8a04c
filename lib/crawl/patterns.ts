import { InputError } from '../protocol/input-error';
import { compileExpression } from './automaton';
import { decodeComponent } from './parameters';

function compilePattern(pattern: string): (text: string) => boolean {
  if (pattern === '') throw new SyntaxError('it is empty');
  const [, source, flags] = /^\/(.+)\/(i?)$/s.exec(pattern) ?? [];
  if (source !== undefined) return compileExpression(source, flags === 'i');
  const lower = pattern.toLowerCase();
  return (text) => text.toLowerCase().includes(lower);
}

/** Why the text or /regular expression/ cannot be used, or nothing when it can. */
export function patternProblem(pattern: string): string | undefined {
  try {
    compilePattern(pattern);
    return undefined;
  } catch (error) {
    return (error as Error).message.replace(/^Invalid regular expression: \/.*\/i?: /s, '');
  }
}

/** Finds the first pattern that matches a text, as it is written or with its escapes undone. */
export function compilePatterns(patterns: string[]): (text: string) => string | undefined {
  const compiled = patterns.map((pattern) => {
    const problem = patternProblem(pattern);
    if (problem) throw new InputError(`${JSON.stringify(pattern)} is no pattern (${problem}).`);
    return { pattern, matches: compilePattern(pattern) };
  });
  if (compiled.length === 0) return () => undefined;
  return (text) => {
    const decoded = decodeComponent(text);
    return compiled.find(({ matches }) => matches(text) || (decoded !== text && matches(decoded)))
      ?.pattern;
  };
}
