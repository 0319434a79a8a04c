import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compileExpression } from '../../../lib/crawl/automaton';
import { compilePatterns } from '../../../lib/crawl/patterns';
import { parseSettings } from '../../../lib/settings/parse';

const { expression } = fc.letrec<Record<string, string>>((tie) => ({
  atom: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom('a', 'b', 'A', '.', '\\d', '[^a]', '[a-c1]', '\\/', '\\W', '\\x61'),
    tie('expression').map((inner) => `(${inner})`),
  ),
  term: fc.oneof(
    { maxDepth: 3 },
    fc
      .tuple(tie('atom'), fc.constantFrom('', '', '*', '+', '?', '{2}', '{1,2}', '*?', '{2,}'))
      .map((parts) => parts.join('')),
    fc.constantFrom('^', '$', '\\b', '\\B'),
    fc
      .tuple(fc.constantFrom('=', '!', '<=', '<!'), tie('expression'))
      .map(([kind, inner]) => `(?${kind}${inner})`),
  ),
  expression: fc
    .array(fc.array(tie('term'), { minLength: 1, maxLength: 3 }), { minLength: 1, maxLength: 2 })
    .map((alternatives) => alternatives.map((terms) => terms.join('')).join('|')),
}));

test("a regular expression matches what the language's own does", () => {
  const texts = fc.array(fc.stringMatching(/^[abcA1/]{0,6}$/), { minLength: 5 });
  fc.assert(
    fc.property(expression, fc.boolean(), texts, (source, ignoreCase, all) => {
      const native = new RegExp(source, ignoreCase ? 'i' : '');
      expect(all.map(compileExpression(source, ignoreCase))).toEqual(
        all.map((it) => native.test(it)),
      );
    }),
    { seed: 43, numRuns: 1500 },
  );
});

test.each(['/(a+)+$/', '/(a|aa)*b/', '/.*.*.*.*.*.*x/', '/^(?=(a*)*b)/'])(
  '%s, which would backtrack for ever, gives its answer',
  (pattern) => expect(compilePatterns([pattern])(`${'a'.repeat(8000)}!`)).toBeUndefined(),
);

test('text matches in any case and through escapes, and the matching pattern is named', () => {
  const matching = compilePatterns(['a.b', 'Übersicht', '/^(?!.*docs).*\\.zip$/']);
  expect(matching('http://x/A.B')).toBe('a.b');
  expect(matching('http://x/%C3%9Cbersicht')).toBe('Übersicht');
  expect(matching('http://x/1.zip')).toContain('zip');
  expect([matching('http://x/axb'), matching('http://x/docs/1.zip')]).toEqual([
    undefined,
    undefined,
  ]);
});

test.each([
  ['/(/', 'Unterminated group'],
  ['/(a)\\1/', 'back-references'],
  ['/(a{999}){999}/', 'repeats too much'],
])('the settings refuse %s and say why', (pattern, cause) => {
  expect(() => parseSettings({ exclude: [pattern] })).toThrow(cause);
});
