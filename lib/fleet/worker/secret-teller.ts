import type { Bytes } from '../../capture/exchange';
import { fromBase64 } from '../../capture/redact/encodings';
import { fingerprintsOf } from '../../capture/redact/fingerprints';
import type { Redactor } from '../../capture/redact/redactor';
import { isDistinctive } from '../../capture/redact/values';
import type { MetSecrets } from '../order';
import { type Sealed, seal } from '../seal';

/**
 * A secret that this worker meets may stand in an earlier capture, or in another worker's. So the
 * coordinator is told how to recognise each, except the passwords that this worker was given.
 */
export class SecretTeller {
  private readonly told = new Set<string>();

  constructor(
    private readonly redactor: Redactor,
    private readonly passwords: string[],
    private readonly coordinatorKey: Bytes,
  ) {
    // Nobody will remove them later, so they must be known from the first page.
    redactor.learn({ exchanges: [], secrets: passwords.filter(isDistinctive) });
  }

  /** What `deliver` fails to pass on is told again the next time. */
  async tell(deliver: (sealed?: Sealed) => Promise<void>): Promise<void> {
    const isNews = (secret: string): boolean => !this.told.has(secret) && !this.isGiven(secret);
    const secrets = this.redactor.secrets.filter(isNews);
    const words = this.redactor.secretWords.filter(isNews);
    if (secrets.length + words.length === 0) return deliver();
    const met: MetSecrets = { fingerprints: await fingerprintsOf(secrets), words };
    await deliver(await seal(met, this.coordinatorKey));
    for (const secret of [...secrets, ...words]) this.told.add(secret);
  }

  /** As it is, or as HTTP's Basic scheme sends it. */
  private isGiven(secret: string): boolean {
    return this.passwords.some((it) => secret === it || fromBase64(secret)?.endsWith(`:${it}`));
  }
}
