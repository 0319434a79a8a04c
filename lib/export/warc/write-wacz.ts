import type { Bytes } from '../../capture/exchange';
import { ByteList } from '../byte-list';
import { FORMATS } from '../catalog';
import type { ExportContext } from '../format';
import { sha256OfCopy } from '../free';
import { ZipWriter } from '../zip/zip-writer';
import { CDX_NAME, CdxIndex } from './cdx-index';
import { warcInfo } from './record';
import { runRecords } from './run-records';
import type { ArchivedPage } from './snapshot-records';

/** Each WARC is put together in memory, so a large run becomes many. */
const BYTES_IN_A_WARC = 8 * 1024 * 1024;
/** Viewers load all pages' text at once to search it. A very large run's pages share this much. */
const CHARACTERS_OF_TEXT = 32 * 1024 * 1024;
const PAGES_HEADER = { format: 'json-pages-1.0', id: 'pages', title: 'All Pages', hasText: true };

const jsonOf = (value: unknown) => new TextEncoder().encode(JSON.stringify(value, null, 2));

/** The container: a ZIP whose files are stored, since replay reads them by range. */
class Package {
  readonly resources: { name: string; path: string; hash: string; bytes: number }[] = [];

  constructor(private readonly zip: ZipWriter) {}

  async add(path: string, data: Bytes): Promise<string> {
    const bytes = data.length;
    const [digest] = await Promise.all([
      sha256OfCopy(data),
      this.zip.add(path, { data, compressed: false }, Date.now()),
    ]);
    const name = path.slice(path.lastIndexOf('/') + 1);
    this.resources.push({ name, path, hash: `sha256:${digest}`, bytes });
    return `sha256:${digest}`;
  }
}

class PageList {
  readonly lines = new ByteList();
  first?: { url: string; ts: string };
  #characters = CHARACTERS_OF_TEXT;

  constructor(private pagesLeft: number) {
    this.lines.addLine(JSON.stringify(PAGES_HEADER));
  }

  add({ capture, url, time, text: whole }: ArchivedPage): void {
    const share = Math.floor(this.#characters / this.pagesLeft--);
    const text = whole?.slice(0, share).toWellFormed();
    this.#characters -= text?.length ?? 0;
    const name = capture.title || capture.url;
    const title = capture.version > 1 ? `${name} (version ${capture.version})` : name;
    const ts = new Date(time).toISOString();
    this.first ??= { url, ts };
    this.lines.addLine(JSON.stringify({ id: crypto.randomUUID(), url, ts, title, text }));
  }
}

export async function writeWacz(context: ExportContext): Promise<void> {
  const { run, baseName, captures } = context;
  const zip = new ZipWriter(await context.createFile(baseName + FORMATS.wacz.ending));
  const wacz = new Package(zip);
  const index = new CdxIndex();
  const pages = new PageList(captures.length);
  const warc = new ByteList();
  let warcs = 0;
  const openWarc = async () => {
    const name = `data-${String(++warcs).padStart(5, '0')}.warc.gz`;
    warc.add(await warcInfo(run, name));
    return name;
  };

  let filename = await openWarc();
  for await (const members of runRecords(context, (page) => pages.add(page))) {
    if (warc.size >= BYTES_IN_A_WARC) {
      await wacz.add(`archive/${filename}`, warc.take());
      filename = await openWarc();
    }
    for (const { bytes, indexed } of members) {
      if (indexed) await index.add(indexed, { filename, offset: warc.size, length: bytes.length });
      warc.add(bytes);
    }
  }
  await wacz.add(`archive/${filename}`, warc.take());

  const { cdx, idx } = await index.finish();
  await wacz.add(`indexes/${CDX_NAME}`, cdx);
  await wacz.add('indexes/index.idx', idx);
  await wacz.add('pages/pages.jsonl', pages.lines.take());
  const description = {
    profile: 'data-package',
    wacz_version: '1.1.1',
    title: run.name,
    software: `Dragline ${run.draglineVersion}`,
    created: new Date().toISOString(),
    mainPageUrl: pages.first?.url,
    mainPageDate: pages.first?.ts,
    resources: wacz.resources,
  };
  const hash = await wacz.add('datapackage.json', jsonOf(description));
  await wacz.add('datapackage-digest.json', jsonOf({ path: 'datapackage.json', hash }));
  await zip.close();
}
