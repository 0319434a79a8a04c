/**
 * The public key that fixes the extension's ID in Chromium. The browser files IndexedDB under that
 * ID, so changing the key, or leaving the ID to the install path, would orphan the user's runs.
 */
export const MANIFEST_KEY =
  'MIIBIjANBgkqhkiG9w0BAQEFAAOCAQ8AMIIBCgKCAQEAvXVFmfqFx22F4OOXJuXg7nStmqKFgYtfOXPlYYdLxsrq0HUGsDxjow4taV3N+98fx/bfNy535QjEoKts8W7n+BE/vVhnmnuj4IDSCZMqVOOFDyJbUvWfABaTd1pmhdUxjTiDpmhRekpg0xCBUZ3AU2bXZLTqelaGY82rxZaRjBNP8Wy1zKb5WVhFwUDZ3NKPq/6/vqqE0sH/ZIJxWm6PDmI0hsCS04031QW2TMr3a3dttfcoTz1ZxiYemjDt3Oi96wgxYJKSlxBxE2eu2ib0K79VKjQ4su2r7uO/D9YBNK+yozRXTsSoiTnbHSvVoGlcbsyJwQ5EpRGNcPQk8TZj/QIDAQAB';

export const CHROMIUM_EXTENSION_ID = 'kpdndkcncfknlhelmnbmceeblpjbimcc';

/** Firefox likewise files the user's runs under this ID. */
export const FIREFOX_EXTENSION_ID = '{3f6b8a52-7c1d-4e0b-b9a4-d7a611e0c5a1}';
