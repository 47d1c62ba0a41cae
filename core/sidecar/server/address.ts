import { isIPv6 } from "node:net";

/** Where the dev server listens. */
export interface Address {
  host: string;
  port: number;
}

const LOCAL_HOSTS = ["localhost", "127.0.0.1", "0.0.0.0", "[::1]", "[::]"];

/** Whether a URL names the server on `port` of this machine. */
export function isLocal(url: string, port: number): boolean {
  if (!URL.canParse(url)) return false;
  const parsed = new URL(url);
  return LOCAL_HOSTS.includes(parsed.hostname) && Number(parsed.port) === port;
}

export function socketUrl(address: Address, path: string): string {
  return `ws://${authority(address)}${path}`;
}

/** One GET to the dev server, with no redirect followed. Undefined if it does not answer in time. */
export async function get(address: Address, path: string, ms: number): Promise<Response | undefined> {
  const signal = AbortSignal.timeout(Math.max(1, ms));
  return fetch(`http://${authority(address)}${path}`, { redirect: "manual", signal }).catch(() => undefined);
}

function authority({ host, port }: Address): string {
  return `${isIPv6(host) ? `[${host}]` : host}:${port}`;
}
