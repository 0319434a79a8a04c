import 'fake-indexeddb/auto';
import { pageText } from '../../../lib/capture/compare/page-text';
import { tokensOf } from '../../../lib/capture/compare/tokens';
import type { Exchange } from '../../../lib/capture/exchange';
import { Redactor } from '../../../lib/capture/redact/redactor';
import { redactUrl } from '../../../lib/capture/redact/url';
import { detectApi } from '../../../lib/crawl/discovery/api';
import { fileLinks, headerLinks } from '../../../lib/crawl/discovery/response-links';
import { parseSitemap } from '../../../lib/crawl/discovery/sitemap';
import { readGraphql } from '../../../lib/crawl/explore/graphql';
import { readServedPage } from '../../../lib/crawl/fetch/served-page';
import { judgeLink } from '../../../lib/crawl/guard/guard';
import { normalizeUrl, urlKey } from '../../../lib/crawl/identity';
import { compilePatterns, patternProblem } from '../../../lib/crawl/patterns';
import { Traps } from '../../../lib/crawl/traps';
import { withoutUnusedRules } from '../../../lib/css/prune';
import { attachmentName, pathOfUrl } from '../../../lib/export/files/url-paths';
import { renderDocument, renderRaw } from '../../../lib/export/offline/document';
import { rewriteStylesheet } from '../../../lib/export/offline/stylesheet';
import { parseUrlList } from '../../../lib/import/url-list';
import { likelyCandidate } from '../../../lib/page/snapshot/srcset';
import { Database } from '../../../lib/store/database';

const HOME = 'http://site.test/';
const SECRET = 'q7Zk2Lw9XcV4bN8mT1rY6uH3';
const db = new Database();
const bytesOf = (text: string) => new TextEncoder().encode(text);
const nothing = async () => undefined;

/** Each list holds the pieces that mean something in its language, parted by "¦". */
const ANY = ` ¦\n¦a¦A¦1¦-¦_¦.¦,¦;¦:¦/¦\\¦"¦'¦=¦%¦&¦(¦)¦é¦\0¦\ud800¦😀`;
const PIECES = {
  url: `http://¦//¦?¦#¦#/¦#!¦@¦%2F¦%25¦../¦a/¦/reset/¦a=b&¦?next=¦token=¦;jsessionid=¦utm_x=¦delete¦logOut¦2024-01-¦eyJ¦${SECRET}¦[¦]¦+`,
  html: `<¦>¦</¦<div>¦</div>¦</p>¦<a href="¦<a href=x>¦<a ¦<input ¦<input type=password value="¦<input name=token>¦<textarea name=password>¦</textarea>¦/reset/¦<form>¦<button>¦<label>¦<select><option>¦<meta name="csrf-token" content="¦<meta http-equiv=refresh content="¦<script>¦</script>¦<style>¦<svg>¦<table>¦<template>¦<title>¦<!--¦-->¦<?¦<!doctype ¦<img srcset="¦<p style="¦<a onclick="¦<iframe srcdoc="¦url(¦open(¦location=¦&amp;¦&#¦http://¦token:¦${SECRET}`,
  css: `{¦}¦url(¦url("¦url(a)¦@import ¦@media x{¦@font-face{¦src:¦image-set(¦/*¦*/¦.a¦.a{b:c}¦:not(¦:host¦:defined¦[¦]¦--x:¦data:`,
  json: `cb(¦typeof ¦{¦}¦[¦]¦"a":¦"token":¦{"a":¦\\"¦\\u¦"http://¦eyJ¦?a=¦--b\r\n¦Content-Disposition: form-data; name="¦<password>¦<a ¦"openapi":¦query¦mutation ¦#¦"""¦${SECRET}`,
  xml: `<¦>¦<urlset>¦<url>¦<loc>¦</loc>¦</url>¦<link href="a">¦<x:y>¦</z>¦<![CDATA[¦<!--¦&amp;¦http://a/`,
  header: `<¦>¦<a>¦rel=¦rel="next"¦url=¦filename=¦filename*=UTF-8''¦Bearer ¦http://¦?token=¦charset=`,
  list: `\t¦\r\n¦""¦http://¦a.test¦www.¦url¦#¦<¦>¦[¦]¦?a=¦@¦sep=¦=HYPERLINK(`,
  pattern: `(a+)+¦(a|a)*¦.*¦[^¦]¦(?:¦{9}¦|¦^¦$¦\\b¦?¦*`,
};
const piecesOf = (language: string) => `${PIECES[language]}¦${ANY}`.split('¦');

function answer(mimeType: string, text: string, more = {}): Exchange {
  const request = { url: HOME, method: 'GET', kind: 'data', requestHeaders: [], startedAt: 0 };
  const response = { status: 200, statusText: 'OK', headers: [], mimeType, body: bytesOf(text) };
  return { ...request, ...response, ...more } as Exchange;
}

async function redact(exchange: Exchange) {
  const redactor = await Redactor.load(db, 'run');
  redactor.learn({ exchanges: [exchange], secrets: [SECRET] });
  redactor.exchange(exchange);
  return redactor;
}

const pageOf = (html: string) => readServedPage(answer('text/html', html), HOME);

const onUrl = (use) => (text: string) => {
  const url = normalizeUrl(text, HOME);
  return url && use(url);
};

const TARGETS: Record<string, [language: string, feed: (text: string) => unknown]> = {
  identity: ['url', onUrl(urlKey)],
  'guard-url': ['url', onUrl((url) => judgeLink({ url, source: 'link' }))],
  'guard-label': ['url', (label) => judgeLink({ url: `${HOME}x?id=1`, source: 'link', label })],
  traps: ['url', onUrl((url) => new Traps().check(url))],
  'file-names': ['url', onUrl((url) => pathOfUrl('Pages', url, { mimeType: 'text/html' }))],
  'redact-url': ['url', (text) => redactUrl(HOME + text)],
  'redact-html': ['html', (text) => redact(answer('text/html', text, { kind: 'document' }))],
  'redact-json': ['json', (text) => redact(answer('application/json', text))],
  'redact-script': [
    'json',
    (text) =>
      redact(
        answer('text/javascript', `cb(${text}`, { kind: 'script', url: `${HOME}?callback=cb` }),
      ),
  ],
  'redact-request': ['json', (text) => redact(answer('', '', { requestBody: bytesOf(text) }))],
  'redact-snapshot': [
    'html',
    async (text) => (await redact(answer('', ''))).snapshot(pageOf(text).snapshot),
  ],
  headers: [
    'header',
    (text) => {
      const headers = ['link', 'refresh', 'location', 'set-cookie'].map((name) => [name, text]);
      const exchange = answer('', '', { headers, requestHeaders: [['authorization', text]] });
      return [headerLinks(exchange), attachmentName(text), redact(exchange)].at(-1);
    },
  ],
  html: ['html', pageOf],
  'html-export': [
    'html',
    (text) => {
      const { snapshot } = pageOf(text);
      renderRaw(snapshot, 0);
      return renderDocument(snapshot, 0, 'offline', () => undefined, nothing);
    },
  ],
  'html-text': ['html', (text) => [pageText, tokensOf].map((read) => read(pageOf(text).snapshot))],
  css: [
    'css',
    (text) => {
      withoutUnusedRules(text, () => false);
      return rewriteStylesheet(
        { bytes: bytesOf(text), headers: [], url: HOME },
        () => 'a',
        nothing,
      );
    },
  ],
  srcset: ['url', (text) => likelyCandidate(text, undefined)],
  sitemap: ['xml', (text) => parseSitemap(bytesOf(text))],
  'linked-files': [
    'json',
    (text) =>
      ['application/json', 'text/plain', 'application/xml', 'text/javascript']
        .map((type) => answer(type, text))
        .map((file) => [fileLinks(file), detectApi(file)]),
  ],
  graphql: ['json', (query) => readGraphql(HOME, JSON.stringify({ query }))],
  'url-list': ['list', (text) => parseUrlList(text)],
  patterns: [
    'pattern',
    (text) => {
      const pattern = `/${text.slice(0, 24)}/`;
      return patternProblem(pattern) ?? compilePatterns([pattern])(`${'a'.repeat(text.length)}!`);
    },
  ],
};

export const FUZZ_TARGETS = Object.entries(TARGETS).map(([name, [language, feed]]) => ({
  name,
  pieces: piecesOf(language),
  feed,
}));
