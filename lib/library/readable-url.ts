/** A URL or a part of one with its escapes undone, as an address bar shows it. */
export function readableUrl(url: string): string {
  try {
    // Invisible characters stay escaped: they could make one address look like another.
    return decodeURI(url).replace(/\p{C}/gu, encodeURIComponent);
  } catch {
    return url;
  }
}

/** The last part of a URL's path, or its host when the path is empty. */
export function fileNameOf(url: string): string {
  const { pathname, hostname } = new URL(url);
  return readableUrl(pathname.split('/').findLast(Boolean) ?? hostname);
}
