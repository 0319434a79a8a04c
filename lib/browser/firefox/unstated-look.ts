/** Firefox picks the fonts of a page that names no language by its encoding. */
const LANGUAGES: Record<string, string> = {
  Big5: 'zh-TW',
  GBK: 'zh-CN',
  gb18030: 'zh-CN',
  'EUC-JP': 'ja',
  'ISO-2022-JP': 'ja',
  Shift_JIS: 'ja',
  'EUC-KR': 'ko',
};

/** The page that Firefox makes around an image is styled by a sheet of the browser's own. */
const IMAGE_PAGE = 'body{margin:0}img{display:block}';

export function unstatedLook(): { css?: string; language?: string } {
  return {
    css: /^image\/(?!svg)/.test(document.contentType) ? IMAGE_PAGE : undefined,
    language: LANGUAGES[document.characterSet],
  };
}
