import { Database } from '../lib/store/database';

/** The page's one connection to the store. */
export const db = new Database();
