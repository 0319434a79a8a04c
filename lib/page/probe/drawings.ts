import { wrap } from './wrap';

/** WebGL wipes a drawing once it is on the screen, unless it is told beforehand to keep it. */
export function preserveDrawings(): void {
  for (const { prototype } of [HTMLCanvasElement, OffscreenCanvas]) {
    wrap(prototype, 'getContext', (original, args) => {
      const [type, options] = args;
      if (!/webgl/.test(String(type))) return original(...args);
      return original(type, { ...(options as object), preserveDrawingBuffer: true });
    });
  }
}
