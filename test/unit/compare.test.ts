import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { fewestEdits, searchEdits } from '../../lib/capture/compare/bounds';
import { compare, difference } from '../../lib/capture/compare/difference';
import { pageText } from '../../lib/capture/compare/page-text';
import { tokensOf } from '../../lib/capture/compare/tokens';
import { type Cause, Versions } from '../../lib/capture/compare/versions';
import { parseSettings } from '../../lib/settings/parse';
import { longPage, snapshotOf } from '../fixtures/long-pages';

const tokens = (html: string, restless?: string[]) => tokensOf(snapshotOf(html), restless);

/** The textbook table for the longest common subsequence. */
function exactEdits(a: Int32Array, b: Int32Array) {
  let row = new Int32Array(b.length + 1);
  for (const token of a) {
    const next = new Int32Array(b.length + 1);
    for (let at = 0; at < b.length; at++) {
      next[at + 1] =
        token === b[at] ? (row[at] ?? 0) + 1 : Math.max(row[at + 1] ?? 0, next[at] ?? 0);
    }
    row = next;
  }
  return a.length + b.length - 2 * (row[b.length] ?? 0);
}

/** A series and a copy with blocks deleted, inserted and moved. */
const pairs = (maxLength: number) =>
  fc.constantFrom(2, 10, 5000).chain((alphabet) => {
    const series = (most: number) => fc.array(fc.nat(alphabet), { maxLength: most, size: 'max' });
    const change = fc.tuple(fc.nat(), fc.nat(20), series(8), fc.option(fc.nat(), { freq: 2 }));
    return fc.tuple(series(maxLength), fc.array(change, { maxLength: 12 })).map(([a, changes]) => {
      const b = [...a];
      for (const [at, length, inserted, moveTo] of changes) {
        const removed = b.splice(at % (b.length + 1), length, ...inserted);
        if (moveTo !== null) b.splice(moveTo % (b.length + 1), 0, ...removed);
      }
      return [Int32Array.from(a), Int32Array.from(b)] as const;
    });
  });

describe('against an exact reference', () => {
  const options = { seed: 3, numRuns: 150 };

  test('small changes are counted exactly', () => {
    const property = fc.property(pairs(60), ([a, b]) => {
      expect(compare(a, b, 0).edits).toBe(exactEdits(a, b));
    });
    fc.assert(property, options);
  });

  test('the threshold is decided exactly, also right at its edge', () => {
    const property = fc.property(pairs(1200), ([a, b]) => {
      const exact = exactEdits(a, b);
      expect(fewestEdits(a, b)).toBeLessThanOrEqual(exact);
      expect(searchEdits([a, b], Infinity, 1e7)).toBe(exact);
      expect(compare(a, b, exact).reaches).toBe(true);
      expect(compare(a, b, exact + 1)).toEqual({ edits: exact, reaches: false });
      const error = Math.abs(compare(a, b, 0).edits - exact);
      expect(error).toBeLessThanOrEqual(0.05 * (a.length + b.length));
    });
    fc.assert(property, options);
  });

  test('a search that runs out of steps gives no answer', () => {
    const rising = Int32Array.from({ length: 500 }, (_, at) => at);
    expect(searchEdits([rising, rising.toReversed()], Infinity, 1000)).toBeUndefined();
  });

  test.each(['prose', 'table'] as const)('a hundredth of 2.5 MB of %s reads as that', (kind) => {
    const before = tokens(longPage(kind, 2_500_000));
    const after = tokens(longPage(kind, 2_500_000, kind === 'prose' ? 0.011 : 0.03));
    const replaced = before.values.filter((token, at) => token !== after.values[at]).length;
    const percent = (100 * replaced) / before.values.length;
    expect(percent).toBeCloseTo(1, 0);
    expect(difference(before, after)).toBeCloseTo(percent, 1);
  });
});

describe('tokens', () => {
  test.each([
    ['<p>Open</p>', '<p>Closed</p>'],
    ['<p class="a">x</p>', '<p class="a on">x</p>'],
    ['<p hidden="">x</p>', '<p>x</p>'],
    ['<details><p>x</p></details>', '<details open=""><p>x</p></details>'],
    ['<input value="1">', '<input value="2">'],
    ['<input type="checkbox">', '<input type="checkbox" checked="">'],
    ['<img src="a.png">', '<img src="b.png">'],
    ['<p title="a>b"></p>x', '<p title="a>b"></p>y'],
    [
      '<template shadowrootmode="closed">a</template>',
      '<template shadowrootmode="closed">b</template>',
    ],
  ])('%s differs from %s', (a, b) => {
    expect(difference(tokens(a), tokens(b))).toBeGreaterThan(0);
  });

  test.each([
    '<input type="hidden" value="$">',
    '<script nonce="$">if (a<b) run("$")</script>',
    '<p id="$" data-key="$">x</p><!-- <b>$</b> -->',
    '<div hidden=""><div>a</div><br>$</div>',
    '<div style="display: none;">$</div>',
  ])('%s shows nothing of its value', (html) => {
    const page = (value: string, end = 'end') => tokens(`${html.replaceAll('$', value)}${end}`);
    expect(difference(page('one'), page('two'))).toBe(0);
    expect(difference(page('one'), page('one', 'other'))).toBeGreaterThan(0);
  });

  test('any text can be read', () => {
    const piece = fc.constantFrom(
      '<',
      '>',
      '</',
      '<a',
      ' b',
      '="',
      '"',
      '<!--',
      '<script',
      '=',
      'x',
    );
    const property = fc.property(fc.array(piece), (pieces) => {
      expect(tokens(pieces.join('')).values.length).toBeLessThanOrEqual(pieces.length);
    });
    fc.assert(property, { seed: 3, numRuns: 2000 });
  });

  test.each([
    ['<ul><li hidden>no<li>a<li hidden>no</ul>b', 'a\nb'],
    ['<p style="display: none">no<div>a</div>', 'a'],
    ['<span HIDDEN><span>no</span></i>no</span>a<img hidden>b', 'ab'],
    ['<a title="x > hidden" class=\'>\'>a</a> < b<!-- <p>no --><?no?>', 'a < b'],
    ['<script>"</div><p>no"</SCRIPT ><textarea><b>&lt;</textarea>', '<b><'],
    ['<svg><title/><g style="display:none"/><text>a</text></svg>', 'a'],
    ['<template>no</template><template shadowrootmode=open>a</template><dialog>no', 'a'],
    ['a<p title="cut short', 'a'],
  ])('page text of %s', (html, text) => {
    expect(pageText({ documents: [{ markup: [html], references: [] }] })).toBe(text);
  });

  test('page text has a line for each block and nothing that is not shown', () => {
    const html = `<h1>R&amp;D</h1><p>one <b>t</b>wo\n three</p><p hidden>no</p><script>no</script>
      <input value="typed"><input type="hidden" value="no">`;
    expect(pageText(snapshotOf(html))).toBe('R&D\none two three\ntyped');
  });
});

describe('versions', () => {
  const filler = longPage('prose', 20_000);

  function outcomes(settings: object, states: [string, Cause, string[]?][]) {
    const versions = new Versions(parseSettings({ ...settings }));
    return states.map(([html, cause, restless]) => {
      const state = tokens(html, restless);
      const judgement = versions.judge(state, cause);
      if (judgement.keep) versions.add(state, cause);
      return judgement.keep ? 'kept' : judgement.why;
    });
  }

  test('one word counts after a click, but not by itself or under a set percentage', () => {
    const states: [string, Cause][] = [
      [`${filler}open`, 'page'],
      [`${filler}done`, 'page'],
      [`${filler}done`, 'user'],
      [`${filler}open`, 'user'],
    ];
    expect(outcomes({}, states)).toEqual(['kept', 'similar', 'kept', 'similar']);
    expect(outcomes({ minDifference: 1 }, states)).toEqual([
      'kept',
      'similar',
      'similar',
      'similar',
    ]);
    expect(outcomes({ minDifference: 0 }, states)).toEqual(['kept', 'kept', 'similar', 'similar']);
  });

  test('restless parts are set aside, even on a tiny page', () => {
    const page = (tab: string, count: number) =>
      `<p>${tab}</p><p>${count}</p><i>1:00:0${count}</i>`;
    expect(
      outcomes({}, [
        [page('A', 1), 'page'],
        [page('A', 2), 'page', ['2']],
        [page('B', 3), 'user', ['3']],
        [page('A', 4), 'user', ['4']],
      ]),
    ).toEqual(['kept', 'similar', 'kept', 'similar']);
  });

  test('the words beside a time of day count, and the time does not', () => {
    expect(
      outcomes({}, [
        ['<p>Opened at 10:31:05 AM</p>', 'page'],
        ['<p>Opened at 10:31:06 AM</p>', 'user'],
        ['<p>Approved at 10:31:07 AM</p>', 'user'],
      ]),
    ).toEqual(['kept', 'similar', 'kept']);
  });

  test('the maximum and Duplicates stop changes, but no new screen or demand', () => {
    const causes: Cause[] = ['page', 'user', 'user', 'demand', 'screen', 'user'];
    const states = causes.map((cause, at): [string, Cause] => [`state ${at}`, cause]);
    expect(outcomes({ maxDuplicates: 2 }, states).join()).toBe('kept,kept,limit,kept,kept,kept');
    expect(outcomes({ duplicates: false }, states).join()).toBe(
      'kept,similar,similar,kept,kept,similar',
    );
  });

  test('the difference is from the nearest version', () => {
    const versions = new Versions(parseSettings());
    for (const html of ['a b c d', 'w x y z']) versions.add(tokens(html));
    expect(versions.judge(tokens('a b c e'), 'user')).toEqual({ keep: true, difference: 25 });
  });
});
