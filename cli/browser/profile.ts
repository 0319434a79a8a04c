import { once } from 'node:events';
import { accessSync, constants, existsSync, mkdirSync, readlinkSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { CHROMIUM_EXTENSION_ID } from '../../lib/browser/identity';
import { InputError } from '../../lib/protocol/input-error';
import { Failure, fileProblem } from '../failure';

export async function isListening(socketPath: string): Promise<boolean> {
  const socket = connect(socketPath);
  const isConnected = await once(socket, 'connect').then(
    () => true,
    () => false,
  );
  socket.destroy();
  return isConnected;
}

export function profileInUse(profile: string): Failure {
  return new Failure(
    `The profile ${profile} is in use by another browser or command. Let that end, or give another --profile.`,
  );
}

export function unusableProfile(profile: string, cause: unknown): InputError {
  return new InputError(`Cannot use "${profile}" as a profile: ${fileProblem(cause)}.`);
}

/** Chromium listens here while it runs. Its lock file, unlike the socket, outlives a crash. */
export async function refuseIfInUse(profile: string): Promise<void> {
  const link = join(profile, 'SingletonSocket');
  if (existsSync(link) && (await isListening(readlinkSync(link)))) {
    throw profileInUse(profile);
  }
}

/** Makes a new profile for this user's eyes only, with the extension's button on the toolbar. */
export function prepareProfile(profile: string): void {
  try {
    const isNew = !existsSync(join(profile, 'Default'));
    mkdirSync(join(profile, 'Default'), { recursive: true, mode: 0o700 });
    accessSync(profile, constants.W_OK);
    const preferences = { extensions: { pinned_extensions: [CHROMIUM_EXTENSION_ID] } };
    if (isNew) writeFileSync(join(profile, 'Default/Preferences'), JSON.stringify(preferences));
  } catch (error) {
    throw unusableProfile(profile, error);
  }
}
