import { createBridgeCalls } from '../../lib/bridge/calls';
import { Database } from '../../lib/store/database';

const db = new Database();

Object.assign(globalThis, { dragline: { db, ...createBridgeCalls(db) } });
