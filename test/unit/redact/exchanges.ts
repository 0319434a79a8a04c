import 'fake-indexeddb/auto';
import { randomUUID } from 'node:crypto';
import type { Exchange } from '../../../lib/capture/exchange';
import { Redactor } from '../../../lib/capture/redact/redactor';
import { Database } from '../../../lib/store/database';

export const TOKEN = 'q7Zk2Lw9XcV4bN8mT1rY6uH3';
export const plain = (stored: string) => stored.replace(/redacted\w*/g, 'X');
export const page = { kind: 'document', mimeType: 'text/html' } as const;
export const bytes = (text: string) => new TextEncoder().encode(text);
export const text = (body?: Uint8Array) => new TextDecoder().decode(body);
export const newRedactor = (db = new Database(randomUUID())) => Redactor.load(db, 'run');

export const exchangeOf = (parts: Partial<Exchange>): Exchange => ({
  url: 'http://app.test/',
  method: 'GET',
  kind: 'data',
  requestHeaders: [],
  status: 200,
  statusText: 'OK',
  headers: [],
  mimeType: 'application/json',
  startedAt: 0,
  ...parts,
});

export async function redacted(parts: Partial<Exchange>, secrets: string[] = []) {
  const redactor = await newRedactor();
  const exchange = exchangeOf(parts);
  redactor.learn({ exchanges: [exchange], secrets });
  return redactor.exchange(exchange);
}

/** `typed` was typed on an earlier page. */
export async function redactedLater(parts: Partial<Exchange>, typed: string[] = []) {
  const redactor = await newRedactor();
  const exchange = exchangeOf(parts);
  redactor.learn({ exchanges: [], secrets: typed });
  redactor.learn({ exchanges: [exchange] });
  return redactor.exchange(exchange);
}
