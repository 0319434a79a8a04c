/** The contents page's script. It is copied there as text, so it can use nothing from outside. */
export function browseRows(): void {
  const ROWS_AT_ONCE = 200;
  const find = <Found extends HTMLElement>(selector: string) =>
    document.querySelector(selector) as Found;
  const form = find<HTMLFormElement>('form');
  const list = find('#rows');
  const more = find('#more');
  const rows = (find('noscript').textContent ?? '').split('\n').slice(1, -1);
  const entities: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" };
  const texts: string[] = [];
  let matches = rows;

  const textOf = (row: string) =>
    row
      .replace(/<time.*?<\/time>|<[^>]*>/g, ' ')
      .replace(/&(\w+);/g, (entity, name) => entities[name] ?? entity)
      .toLowerCase();

  const showMore = () => {
    const shown = list.childElementCount;
    list.insertAdjacentHTML('beforeend', matches.slice(shown, shown + ROWS_AT_ONCE).join(''));
    more.hidden = list.childElementCount >= matches.length;
  };

  const search = () => {
    const fields = new FormData(form);
    const filter = String(fields.get('filter'));
    const words = String(fields.get('words')).toLowerCase().split(/\s+/).filter(Boolean);
    matches = rows.filter((row, index) => {
      if (filter !== 'all' && !row.slice(0, row.indexOf('>')).includes(filter)) return false;
      if (words.length === 0) return true;
      texts[index] ??= textOf(row);
      return words.every((word) => texts[index]?.includes(word));
    });
    const count = (items: string[]) => items.length.toLocaleString('en');
    find('output').textContent = words.length ? `${count(matches)} of ${count(rows)}` : '';
    find('#empty').hidden = matches.length > 0;
    list.replaceChildren();
    showMore();
  };

  form.hidden = false;
  form.addEventListener('input', search);
  form.addEventListener('submit', (event) => event.preventDefault());
  more.addEventListener('click', showMore);
  new IntersectionObserver(([seen]) => seen?.isIntersecting && showMore(), {
    rootMargin: '800px',
  }).observe(more);
  // After Back, the browser puts the form's values in again only once the page has loaded.
  addEventListener('pageshow', (event) => event.persisted || search());
}
