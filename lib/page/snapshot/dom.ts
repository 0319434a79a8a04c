/** A form's fields hide its properties by name, so the walk reads nodes through the prototypes. */
function getter<Owner extends object, Key extends keyof Owner>(
  prototype: Owner,
  key: Key,
): (node: Owner) => Owner[Key] {
  const get = Object.getOwnPropertyDescriptor(prototype, key)?.get as () => Owner[Key];
  return Function.prototype.call.bind(get);
}

export const firstChild = getter(Node.prototype, 'firstChild');
export const nextSibling = getter(Node.prototype, 'nextSibling');
export const nodeType = getter(Node.prototype, 'nodeType');
export const textContent = getter(Node.prototype, 'textContent');
export const localName = getter(Element.prototype, 'localName');
export const firstElementChild = getter(Element.prototype, 'firstElementChild');
export const nextElementSibling = getter(Element.prototype, 'nextElementSibling');
export const previousElementSibling = getter(Element.prototype, 'previousElementSibling');
export const scrollTop = getter(Element.prototype, 'scrollTop');
export const scrollLeft = getter(Element.prototype, 'scrollLeft');

const methods = Element.prototype;
export const attributeNames = (element: Element): string[] =>
  methods.getAttributeNames.call(element);
export const attribute = (element: Element, name: string): string | null =>
  methods.getAttribute.call(element, name);
export const matches = (element: Element, selector: string): boolean =>
  methods.matches.call(element, selector);
export const descendants = (element: Element): Element[] => [
  ...methods.querySelectorAll.call(element, '*'),
];

/** Firefox has no computed values. Its resolved ones would fix a size that was `auto`. */
export function computedValues(element: Element): (property: string) => string {
  const values = methods.computedStyleMap?.call(element);
  if (values) return (property) => values.getAll(property).join();
  const resolved = getComputedStyle(element);
  return (property) =>
    /^(width|height)$/.test(property) ? '' : resolved.getPropertyValue(property);
}
