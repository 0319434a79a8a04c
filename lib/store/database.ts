import { Dexie, type EntityTable, type Table } from 'dexie';
import type { SearchSegment, SearchShard } from '../library/search/segment';
import type {
  Body,
  BodyClaim,
  Capture,
  Entry,
  ExportJob,
  LogLine,
  PrivateValue,
  Run,
  StartList,
  StoredResponse,
  StoredSite,
  Workflow,
} from './records';
import { singleWriter, TURN_STORE } from './single-writer';
import { numberBodies } from './upgrades';

export class Database extends Dexie {
  declare workflows: Table<Workflow, string>;
  declare runs: Table<Run, string>;
  declare startLists: Table<StartList, string>;
  declare sites: Table<StoredSite, [runId: string, index: number]>;
  declare entries: Table<Entry, [runId: string, key: string]>;
  declare captures: EntityTable<Capture, 'id'>;
  declare responses: EntityTable<StoredResponse, 'id'>;
  declare storedBodies: Table<Body & { id?: number }, number>;
  declare bodyClaims: Table<BodyClaim, [runId: string, bodyId: number]>;
  declare log: EntityTable<LogLine, 'id'>;
  declare privateValues: Table<PrivateValue, [owner: string, name: string]>;
  declare exportJobs: Table<ExportJob, string>;
  declare searchSegments: EntityTable<SearchSegment, 'id'>;
  declare searchShards: Table<SearchShard, [shard: number, runId: string, segmentId: number]>;

  constructor(name = 'dragline') {
    // Strict durability: a commit is on disk before a page is reported as captured.
    super(name, { chromeTransactionDurability: 'strict', cache: 'disabled' });
    this.version(1).stores({
      workflows: 'id',
      runs: 'id, createdAt, status',
      startLists: 'runId',
      sites: '[runId+index]',
      entries: '[runId+key], [runId+outcome+order], [runId+reason]',
      captures: '++id, runId, [runId+key]',
      responses: '++id, runId, [runId+url]',
      bodies: 'hash',
      bodyUses: '[runId+hash], hash',
      log: '++id, runId',
      privateValues: '[owner+name]',
      exportJobs: 'id, runId',
      searchSegments: '++id, runId',
      searchShards: '[shard+runId+segmentId], segmentId',
    });
    this.version(2)
      .stores({
        // Under random keys, Chromium would rewrite all the bodies every few hundred pages.
        storedBodies: '++id, hash',
        bodyClaims: '[runId+bodyId], bodyId',
        bodies: null,
        bodyUses: null,
      })
      .upgrade(numberBodies);
    this.version(3).stores({ [TURN_STORE]: '' });
    this.use(singleWriter);
  }
}
