import type { Bytes } from '../capture/exchange';
import { fromPacket, toPacket } from './packet';

const CURVE = { name: 'ECDH', namedCurve: 'P-256' };
/** Every message has a key of its own, so one nonce serves. */
const CIPHER = { name: 'AES-GCM', iv: new Uint8Array(12) };

export interface KeyPair {
  publicKey: Bytes;
  privateKey: CryptoKey;
}

/** A value that only the holder of one private key can read. */
export interface Sealed {
  /** The public half of a pair that was made for this message alone. */
  from: Bytes;
  bytes: Bytes;
}

/** The private key cannot be exported, and so ends with the browser. */
export async function newKeyPair(): Promise<KeyPair> {
  const { publicKey, privateKey } = await crypto.subtle.generateKey(CURVE, false, ['deriveKey']);
  return { publicKey: new Uint8Array(await crypto.subtle.exportKey('raw', publicKey)), privateKey };
}

async function sharedKey({ privateKey }: KeyPair, other: Bytes): Promise<CryptoKey> {
  const peer = { ...CURVE, public: await crypto.subtle.importKey('raw', other, CURVE, false, []) };
  const cipher = { name: CIPHER.name, length: 256 };
  return crypto.subtle.deriveKey(peer, privateKey, cipher, false, ['encrypt', 'decrypt']);
}

export async function seal(value: unknown, publicKey: Bytes): Promise<Sealed> {
  const own = await newKeyPair();
  const key = await sharedKey(own, publicKey);
  const bytes = await crypto.subtle.encrypt(CIPHER, key, await toPacket(value));
  return { from: own.publicKey, bytes: new Uint8Array(bytes) };
}

export async function unseal<Value>({ from, bytes }: Sealed, keys: KeyPair): Promise<Value> {
  const packet = await crypto.subtle.decrypt(CIPHER, await sharedKey(keys, from), bytes);
  return fromPacket(new Uint8Array(packet));
}
