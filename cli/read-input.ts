import { readFileSync } from 'node:fs';
import { InputError } from '../lib/protocol/input-error';
import { fileProblem } from './failure';

export function readInput<Content>(path: string, parse: (bytes: Uint8Array) => Content): Content {
  try {
    return parse(readFileSync(path));
  } catch (error) {
    throw new InputError(`Cannot read "${path}": ${fileProblem(error).replace(/\.$/, '')}.`);
  }
}
