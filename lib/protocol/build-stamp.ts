declare const __BUILD_STAMP__: string;

/** Differs between two builds of different sources. The bundler fills it in. */
export const BUILD_STAMP: string = __BUILD_STAMP__;
