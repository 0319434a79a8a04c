import { expect, test } from 'vitest';
import { writeHtml } from '../../../lib/export/write-html';
import { storedRun } from './stored-run';

test.each([
  ['/a.svg', 'image/svg+xml', '<svg onload="go()"/>', undefined, 'a.svg.txt'],
  ['/b.svg', 'image/svg+xml', '<svg/>', undefined, 'b.svg'],
  ['/get?id=1', 'text/html', '<script>go()</script>', 'note.html', 'note.html.txt'],
  ['/get?id=2', 'application/pdf', '%PDF', 'Report.pdf', 'Report.pdf'],
])('the document %s is saved whole, under a name that runs nothing', async (...given) => {
  const [path, mimeType, content, sentName, name] = given;
  const stored = await storedRun();
  const headers = sentName ? [['Content-Disposition', `attachment; filename="${sentName}"`]] : [];
  await stored.file(path, mimeType, content, headers);
  const { files } = await stored.write(writeHtml, { layout: 'raw' });
  expect([...files]).toEqual([[name, Buffer.from(content)]]);
});

test('a page is named by its title, and several are refused', async () => {
  const stored = await storedRun();
  await stored.page('/a', '<p>A', { title: 'First' });
  expect([...(await stored.write(writeHtml)).files.keys()]).toEqual(['First.html']);
  await stored.page('/b', '<p>B');
  await expect(stored.write(writeHtml)).rejects.toThrow('holds one page');
});
