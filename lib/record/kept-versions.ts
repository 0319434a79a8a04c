import { tokensOf } from '../capture/compare/tokens';
import { Versions } from '../capture/compare/versions';
import type { RunContext } from '../run/activity';
import { readSnapshot } from '../store/bodies';

const MOST_IN_MEMORY = 8;

/** Each URL's versions, read back from the store when it was not visited lately. */
export class KeptVersions {
  private readonly recent = new Map<string, Versions>();

  constructor(private readonly context: RunContext) {}

  async of(key: string): Promise<Versions> {
    const versions = this.recent.get(key) ?? (await this.read(key));
    this.recent.delete(key);
    this.recent.set(key, versions);
    const [oldest = ''] = this.recent.keys();
    if (this.recent.size > MOST_IN_MEMORY) this.recent.delete(oldest);
    return versions;
  }

  /** For when the settings have changed or pages were deleted. */
  forget(): void {
    this.recent.clear();
  }

  private async read(key: string): Promise<Versions> {
    const { db, run } = this.context;
    const versions = new Versions(run.settings);
    for (const capture of await db.captures.where({ runId: run.id, key }).toArray()) {
      if (capture.kind === 'page') versions.add(tokensOf(await readSnapshot(db, capture)));
    }
    return versions;
  }
}
