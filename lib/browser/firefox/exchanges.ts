import type { WebRequest } from 'webextension-polyfill';
import { type Bytes, type Header, joinBytes, type ResourceKind } from '../../capture/exchange';

export type Sent = WebRequest.OnBeforeRequestDetailsType;

const KINDS: Record<string, ResourceKind> = {
  main_frame: 'document',
  sub_frame: 'document',
  stylesheet: 'stylesheet',
  script: 'script',
  image: 'image',
  imageset: 'image',
  font: 'font',
  media: 'media',
  xmlhttprequest: 'data',
  json: 'data',
};

export function kindOf({ type }: Sent): ResourceKind {
  return KINDS[type] ?? 'other';
}

/** Firefox joins the values of a repeated Set-Cookie with line breaks. */
export function headerList(headers: WebRequest.HttpHeaders = []): Header[] {
  return headers.flatMap(({ name, value = '' }) =>
    value.split('\n').map((line): Header => [name, line]),
  );
}

/** Firefox shows a form's body only as its fields, so that is put together again. */
export function requestBodyOf({ requestBody }: Sent, contentType = ''): Bytes | undefined {
  const { formData, raw } = requestBody ?? {};
  if (!formData) {
    return raw && joinBytes(raw.map(({ bytes = [] }) => new Uint8Array(bytes as ArrayBuffer)));
  }
  const fields = Object.entries(
    formData as unknown as Record<string, (string | undefined)[]>,
  ).flatMap(([name, values]) => values.map((value = '') => [name, value]));
  const boundary = /boundary="?([^";]+)/i.exec(contentType)?.[1];
  const part = ([name, value]: string[]): string =>
    `--${boundary}\r\nContent-Disposition: form-data; name="${name}"\r\n\r\n${value}\r\n`;
  const text = boundary
    ? `${fields.map(part).join('')}--${boundary}--\r\n`
    : String(new URLSearchParams(fields));
  return new TextEncoder().encode(text);
}
