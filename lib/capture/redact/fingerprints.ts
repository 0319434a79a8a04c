import { createSHA256 } from 'hash-wasm';
import type { Database } from '../../store/database';
import type { Ledger } from '../../store/ledger';
import { type Form, FormIndex } from './form-index';
import { formsOf } from './known-secrets';

const PREFIX = 'fingerprints:';
const DIGEST_LENGTH = 24;

/**
 * Lets another machine remove a secret from what it has, without being told the secret. A short
 * one could be guessed from it, so it travels sealed and is kept in the private store.
 */
export interface Fingerprint extends Form {
  digest: string;
}

async function digester(): Promise<(written: string) => string> {
  const hasher = await createSHA256();
  return (written) => hasher.init().update(written).digest().slice(0, DIGEST_LENGTH);
}

/** One for each way in which each of the secrets may be written. */
export async function fingerprintsOf(secrets: string[]): Promise<Fingerprint[]> {
  if (secrets.length === 0) return [];
  const digestOf = await digester();
  return secrets
    .flatMap(formsOf)
    .map(({ written, ...form }) => ({ ...form, digest: digestOf(written) }));
}

export function keepFingerprints(ledger: Ledger, fingerprints: Fingerprint[]): void {
  if (fingerprints.length > 0) ledger.putPrivate(PREFIX + crypto.randomUUID(), fingerprints);
}

/** Nothing for a run that has kept none. */
export async function loadFingerprints(
  db: Database,
  runId: string,
): Promise<FormIndex<Fingerprint> | undefined> {
  const kept = await db.privateValues
    .where('[owner+name]')
    .between([runId, PREFIX], [runId, `${PREFIX}\uffff`])
    .toArray();
  if (kept.length === 0) return undefined;
  const digestOf = await digester();
  const index = new FormIndex<Fingerprint>(({ digest }, piece) => digest === digestOf(piece));
  const all = kept.flatMap(({ value }) => value as Fingerprint[]);
  // Several workers may have met the same secret.
  for (const one of new Map(all.map((it) => [it.digest, it])).values()) index.add(one);
  return index;
}
