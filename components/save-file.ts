/** Puts a file in Downloads. Its type is withheld, so that nothing can open it in this origin. */
export function saveFile(name: string, content: BlobPart): void {
  const href = URL.createObjectURL(new Blob([content], { type: 'application/octet-stream' }));
  // A link makes any name legal, where the downloads API would refuse it.
  Object.assign(document.createElement('a'), { href, download: name }).click();
  URL.revokeObjectURL(href);
}
