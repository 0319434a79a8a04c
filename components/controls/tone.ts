/** The values of `data-tone`, which colours tags and banners. */
export type Tone = 'neutral' | 'accent' | 'good' | 'warning' | 'danger';
