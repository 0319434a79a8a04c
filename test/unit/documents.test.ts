import { expect, test } from 'vitest';
import { isUnlabelledPage } from '../../lib/browser/documents';

test.each([
  ['<!DOCTYPE html><p>Text', true],
  ['\n<table>', true],
  ['<!-- Saved --><html>', true],
  ['<a href="/">Home</a>', true],
  ['<project><name>Build</name></project>', false],
  ['<assembly/>', false],
])('sent without a type, %j is a page: %s', (text, isPage) => {
  expect(isUnlabelledPage({ headers: [], body: Buffer.from(text) })).toBe(isPage);
});
