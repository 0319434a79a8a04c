/**
 * Runs in an extension page. Stores pages `from` to `to` of one run: each has 600 words, drawn from
 * 200,000 with the skew of real text, and every tenth also has 300 characters of Japanese.
 */
export async function storePages(runId, from, to) {
  const { db } = globalThis.dragline;
  let seed = from + 1;
  const random = () => {
    seed = (seed * 48_271) % 2_147_483_647;
    return seed / 2_147_483_647;
  };
  const syllables = 'ta re in co de ma pro se li on ver ca su di me no ex pa lo ri'.split(' ');
  const word = () =>
    [...Math.floor(200_000 ** random()).toString(20)]
      .map((digit) => syllables[parseInt(digit, 20)])
      .reverse()
      .join('');
  const words = (count) => Array.from({ length: count }, word).join(' ');
  const kanji = () => String.fromCharCode(0x4e00 + Math.floor(2000 ** random()));

  const pages = await Promise.all(
    Array.from({ length: to - from }, async (_, offset) => {
      const order = from + offset;
      const url = `https://intranet.test/area-${order % 40}/team-${order % 700}/record-${order}`;
      const title = words(5);
      const paragraphs = Array.from({ length: 12 }, () => `<p>${words(50)}</p>`);
      if (order % 10 === 0)
        paragraphs.push(`<p>${Array.from({ length: 300 }, kanji).join('')}</p>`);
      const markup = [`<html><body><h1>${title}</h1>${paragraphs.join('')}</body></html>`];
      const json = new Blob([
        JSON.stringify({ documents: [{ url, markup, references: [] }], assets: [] }),
      ]);
      const digest = await crypto.subtle.digest('SHA-256', await json.arrayBuffer());
      const hash = new Uint8Array(digest).toHex();
      const data = await new Response(
        json.stream().pipeThrough(new CompressionStream('gzip')),
      ).bytes();
      const common = { runId, key: url, url, title, status: 200 };
      return {
        entries: {
          ...common,
          order,
          site: 0,
          depth: 1,
          source: 'link',
          outcome: 'captured',
          tries: 1,
        },
        captures: {
          ...common,
          version: 1,
          kind: 'page',
          body: hash,
          mimeType: 'text/html',
          size: json.size,
          capturedAt: Date.now(),
        },
        storedBodies: { id: order + 1, hash, size: json.size, data, compressed: true },
        bodyClaims: { runId, bodyId: order + 1, hash },
      };
    }),
  );
  await db.transaction('rw', db.tables, async () => {
    for (const name of Object.keys(pages[0])) {
      await db.table(name).bulkPut(pages.map((page) => page[name]));
    }
    await db.runs.update(runId, ({ counts }) => {
      counts.captured = counts.versions = to;
      counts.bytes += pages.reduce((sum, page) => sum + page.storedBodies.size, 0);
    });
  });
}
