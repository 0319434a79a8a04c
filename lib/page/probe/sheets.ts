import { answer } from './questions';
import { wrap } from './wrap';

/** Notes the linked sheets that scripts change, for those that cannot be compared with a file. */
export function watchSheets(): void {
  const edited = new Set<string>();
  for (const name of ['insertRule', 'deleteRule', 'addRule', 'removeRule'] as const) {
    wrap(CSSStyleSheet.prototype, name, (original, args, sheet) => {
      const result = original(...args);
      const { href } = sheet as CSSStyleSheet;
      if (href) edited.add(href);
      return result;
    });
  }
  answer('editedSheets', () => [...edited]);
}
