const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };
const toEntity = (character: string): string => ENTITIES[character] ?? character;

const IN_TEXT = /[&<>]/;
const IN_ATTRIBUTE = /[&<>"]/;

// Most strings need nothing, and testing is much cheaper than replacing.
export function escapeText(text: string): string {
  return IN_TEXT.test(text) ? text.replace(/[&<>]/g, toEntity) : text;
}

export function escapeAttribute(value: string): string {
  return IN_ATTRIBUTE.test(value) ? value.replace(/[&<>"]/g, toEntity) : value;
}

/** For elements whose text has no entities. Scripts and styles read the backslash as nothing. */
export function escapeRawText(text: string, tag: string): string {
  return text.includes('</') ? text.replace(new RegExp(`</(?=${tag})`, 'gi'), '<\\/') : text;
}
