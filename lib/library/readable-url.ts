/** A URL or a part of one with its escapes undone, as an address bar shows it. */
export function readableUrl(url: string): string {
  try {
    // Invisible characters stay escaped: they could make one address look like another.
    return decodeURI(url).replace(/\p{C}/gu, encodeURIComponent);
  } catch {
    return url;
  }
}
