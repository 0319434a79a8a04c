export interface ProxyAddress {
  scheme: 'http' | 'https' | 'socks4' | 'socks5';
  host: string;
  port: number;
}

/** Takes apart a proxy setting that has passed the settings table. */
export function parseProxy(setting: string): ProxyAddress | undefined {
  const [, scheme = 'http', host, port] =
    /^(?:(\w+):\/\/)?(.+):(\d+)\/?$/.exec(setting.toLowerCase()) ?? [];
  return host ? { scheme: scheme as ProxyAddress['scheme'], host, port: Number(port) } : undefined;
}
