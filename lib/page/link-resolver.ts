/** Resolves against the document's base and in its encoding, which a link knows and `URL` does not. */
export function linkResolver(): (address: string) => string {
  const link = document.createElementNS('http://www.w3.org/1999/xhtml', 'a') as HTMLAnchorElement;
  return (address) => {
    link.href = address;
    return link.href;
  };
}
