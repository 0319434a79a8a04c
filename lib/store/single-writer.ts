import type { DBCore, Middleware } from 'dexie';

/** Stays empty. */
export const TURN_STORE = 'writeTurn';

/**
 * A Chromium that is killed with two write transactions open takes their locks for corruption, and
 * deletes the database. Writes that all name one store run in turn, from whichever page they come.
 */
export const singleWriter: Middleware<DBCore> = {
  stack: 'dbcore',
  name: 'singleWriter',
  create: (core) => ({
    ...core,
    transaction: (stores, mode, options) =>
      core.transaction(mode === 'readwrite' ? [...stores, TURN_STORE] : stores, mode, options),
  }),
};
