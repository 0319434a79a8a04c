/** The fragment comes with its `#`. */
export function splitFragment(url: string): [address: string, fragment: string] {
  const hash = url.indexOf('#');
  return hash < 0 ? [url, ''] : [url.slice(0, hash), url.slice(hash)];
}

export function withoutFragment(url: string): string {
  return splitFragment(url)[0];
}
