import type { VNode } from 'preact';

/** The icon with the product's name. */
export function Logo(): VNode {
  return (
    <span class="brand">
      <img src="/icon.svg" width={24} height={24} alt="" />
      Dragline
    </span>
  );
}
