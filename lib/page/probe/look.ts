import type { ProbeReport } from './report';

const CONTENT = 'a[href], img, svg, canvas, video, iframe, frame, input, button, select, textarea';
const BUSY =
  '[aria-busy=true], [role=progressbar]:not([aria-valuenow]), progress:not([value]), [class*=spinner], [class*=skeleton], .loading, .loader';
const SAYS_LOADING = /loading|please wait|laden|lädt|chargement|cargando|загрузка|加载|読み込み/i;
const SMALL_PAGE_ELEMENTS = 300;

/** Whether a page seems to be waiting for its content. */
export function lookOfPage({ isScheduled }: { isScheduled: boolean }): ProbeReport['look'] {
  const { body } = document;
  if (!body || document.scripts.length === 0) return 'ready';
  const elements = body.getElementsByTagName('*');
  if (!elements.item(SMALL_PAGE_ELEMENTS)) {
    // biome-ignore lint/performance/useDomNodeTextContent: only the words shown count here
    const text = body.innerText.trim();
    const hasContent = body.querySelector(CONTENT) || [...elements].some((it) => it.shadowRoot);
    const saysLoading = text.length < 400 && SAYS_LOADING.test(text);
    if (!hasContent && (text === '' || (saysLoading && text.length < 40))) return 'empty';
    if (saysLoading) return 'busy';
  }
  if (!isScheduled) return 'ready';
  return [...body.querySelectorAll(BUSY)].some((it) => it.checkVisibility()) ? 'busy' : 'ready';
}
