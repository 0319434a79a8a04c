import 'fake-indexeddb/auto';
import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { Redactor } from '../../../lib/capture/redact/redactor';
import { excerptOf, highlight } from '../../../lib/library/search/excerpt';
import { updateIndex } from '../../../lib/library/search/indexer';
import { search } from '../../../lib/library/search/search';
import { deleteContents } from '../../../lib/store/delete';
import { addBody, addPage, addRun, indexedTerms, newStore } from './stored-runs';

async function indexed(texts) {
  const db = newStore();
  await addRun(db, 'run');
  const ids = [];
  for (const [at, text] of texts.entries()) ids.push(await addPage(db, 'run', `/${at}`, text));
  await updateIndex(db);
  const find = async (query) => (await search(db, query)).map((id) => texts[ids.indexOf(id)]);
  return { db, ids, find };
}

describe('finding', () => {
  const cases = [
    ['Quarterly invoices are overdue', 'INVOICE overd'],
    ['Crème brûlée in der Straße', 'creme strasse'],
    ['Годовой отчёт компании', 'ОТЧЕТ'],
    ['Ο δρόμος', 'ΔΡΟΜΟΣ'],
    ['東京都の天気予報です', '天気予報'],
    ['我们的数据库很大', '库'],
    ['新型iPhoneを発売', 'iphone 発売'],
    ['ｶﾞｲﾄﾞブックとＡＢＣ', 'ガイド abc'],
    ['서울에서 만나요', '서울'],
    ['ภาษาไทยง่ายมาก', 'ไทย'],
    ['مَرْحَبًا بالعالم', 'مرحبا'],
    ['हिन्दी समाचार', 'हिन्दी'],
    ['𠮷野家の牛丼', '𠮷野'],
  ];
  const library = indexed([...cases.map(([text]) => text), '東京と京都']);

  test.each(cases)('finds and marks “%s” by “%s”', async (text, query) => {
    expect(await (await library).find(query)).toEqual([text]);
    const parts = highlight(text, query);
    expect(parts.map((part) => part.text).join('')).toBe(text);
    expect(parts.filter((part) => part.isMatch)).toHaveLength(query.split(' ').length);
  });

  test('letters of an unspaced word must stand together', async () => {
    expect(await (await library).find('東京都')).toEqual(['東京都の天気予報です']);
  });

  test.each(['', '  ', '(.*', 'invoices nowhere', 'voices', 'q', 'body'])(
    '“%s” finds nothing',
    async (query) => expect(await (await library).find(query)).toEqual([]),
  );

  test('agrees with a plain scan of the words', async () => {
    const word = fc.string({ unit: fc.constantFrom(...'abя'), minLength: 2, maxLength: 4 });
    const words = (most) => fc.array(word, { minLength: 1, maxLength: most });
    const pages = fc.sample(words(8), { seed: 1, numRuns: 60 }).map((page) => page.join(' '));
    const { find } = await indexed(pages);
    const holds = (page, start) =>
      page.split(' ').some((one) => (start.length < 3 ? one === start : one.startsWith(start)));
    const agrees = fc.asyncProperty(words(2), async (query) => {
      const expected = pages.filter((page) => query.every((start) => holds(page, start)));
      expect((await find(query.join(' '))).sort()).toEqual(expected.sort());
    });
    await fc.assert(agrees, { seed: 2 });
  });

  test('ranks titles first, shows a URL once, and keeps to a run when asked', async () => {
    const db = newStore();
    await addRun(db, 'a');
    await addRun(db, 'b');
    const titled = await addPage(db, 'a', '/titled', 'figures', { title: 'Budget' });
    await addPage(db, 'a', '/plain', 'budget draft');
    const lastVersion = await addPage(db, 'a', '/plain', 'budget final');
    const other = await addPage(db, 'b', '/plain', 'budgeting');
    await updateIndex(db);
    expect(await search(db, 'budget')).toEqual([titled, lastVersion, other]);
    expect(await search(db, 'budget', 'b')).toEqual([other]);
    expect(await search(db, 'titled')).toEqual([titled]);
  });

  test('an excerpt starts shortly before the longest word', () => {
    const text = `${'unfiled words '.repeat(500)}the filed claim${' more'.repeat(500)}`;
    expect(excerptOf(text, 'word filed')).toMatch(/^….{10,50}the filed claim more.*…$/);
  });
});

describe('the index', () => {
  test('reads only what is new', async () => {
    const { db } = await indexed(Array.from({ length: 120 }, (_, at) => `page${at}`));
    const onProgress = vi.fn();
    await updateIndex(db, onProgress);
    expect(onProgress).not.toHaveBeenCalled();
    for (const word of ['first', 'second']) {
      await addPage(db, 'run', `/${word}`, `late ${word}`);
      await updateIndex(db, onProgress);
    }
    expect(onProgress.mock.calls.map(([{ total }]) => total)).toEqual([1, 2]);
    expect(await search(db, 'late')).toHaveLength(2);
    expect(await db.searchSegments.count()).toBe(2);
  });

  test('goes with its run', async () => {
    const { db } = await indexed(['walrus']);
    await deleteContents(db, 'run');
    expect([await db.searchSegments.count(), await db.searchShards.count()]).toEqual([0, 0]);
  });

  test('loses a secret as soon as redaction scrubs it from the page', async () => {
    const secret = 'k9x2mq7vb4tz81wdy5hc3n';
    const { db, ids } = await indexed([`your key is ${secret}`]);
    expect(await search(db, secret)).toEqual(ids);
    const redactor = await Redactor.load(db, 'run');
    redactor.learn({ exchanges: [], secrets: [secret] });
    await redactor.settle();
    expect(await indexedTerms(db)).not.toContain(secret);
    await updateIndex(db);
    expect([await search(db, secret), await search(db, 'your key')]).toEqual([[], ids]);
  });

  test('does not save text that changed while it was being read', async () => {
    const { db } = await indexed([]);
    const id = await addPage(db, 'run', '/', 'topsecret');
    const scrubbed = await addBody(db, 'run', 'scrubbed');
    const get = db.storedBodies.get.bind(db.storedBodies);
    vi.spyOn(db.storedBodies, 'get').mockImplementationOnce(async (hash) => {
      await db.captures.update(id, { body: scrubbed, kind: 'file', mimeType: 'text/plain' });
      return get(hash);
    });
    await updateIndex(db);
    expect(await indexedTerms(db)).not.toContain('topsecret');
    expect(await search(db, 'scrubbed')).toEqual([id]);
  });

  test('passes over a damaged page', async () => {
    const { db } = await indexed([]);
    const damaged = await addPage(db, 'run', '/damaged', 'lost', { title: 'Ledger' });
    await db.storedBodies.clear();
    const whole = await addPage(db, 'run', '/whole', 'ledger');
    await updateIndex(db);
    expect(await search(db, 'ledger')).toEqual([damaged, whole]);
  });
});
