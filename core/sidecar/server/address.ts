import { once } from "node:events";
import { Agent, type ClientRequest, type IncomingMessage, request, type RequestOptions } from "node:http";
import { Agent as SecureAgent, request as secureRequest } from "node:https";
import { isIPv6 } from "node:net";
import { connect } from "node:tls";

/** Where a server listens. */
export interface Address {
  host: string;
  port: number;
  /** Set once it is known to speak HTTPS. */
  secure?: boolean;
}

/** The start of a URL that names a port of this machine. Its group is the port. */
export const LOCAL_ORIGIN = /https?:\/\/(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1?\]):(\d+)/;

// Idle connections are dropped before a Node server's five seconds are up, so none is reused as it closes.
const POOL = { keepAlive: true, timeout: 3000 };
const plainAgent = new Agent(POOL);
// A dev server signs its own certificate.
const secureAgent = new SecureAgent({ ...POOL, rejectUnauthorized: false });

export function send(address: Address, options: RequestOptions, hear: (answer: IncomingMessage) => void): ClientRequest {
  const all = { host: address.host, port: address.port, maxHeaderSize: 65_536, ...options };
  return address.secure
    ? secureRequest({ agent: secureAgent, ...all }, hear)
    : request({ agent: plainAgent, ...all }, hear);
}

/** For a server that gave no answer. Returns whether it turns out to speak HTTPS, and so is worth asking again. */
export async function learnIfSecure(address: Address): Promise<boolean> {
  if (address.secure) return false;
  const socket = connect({ host: address.host, port: address.port, rejectUnauthorized: false });
  address.secure = await once(socket, "secureConnect", { signal: AbortSignal.timeout(2000) }).then(
    () => true,
    () => false,
  );
  socket.on("error", () => undefined).destroy();
  return address.secure;
}

export function socketUrl(address: Address, path: string): string {
  return `${address.secure ? "wss" : "ws"}://${authority(address)}${path}`;
}

/** One GET over plain HTTP, with no redirect followed. Undefined if there is no answer in time. */
export async function get(address: Address, path: string, ms: number): Promise<Response | undefined> {
  const signal = AbortSignal.timeout(Math.max(1, ms));
  return fetch(`http://${authority(address)}${path}`, { redirect: "manual", signal }).catch(() => undefined);
}

function authority({ host, port }: Address): string {
  return `${isIPv6(host) ? `[${host}]` : host}:${port}`;
}
