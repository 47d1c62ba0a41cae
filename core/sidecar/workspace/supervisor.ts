// One process keeps a sandbox's services running. It holds their settings in memory only, since they carry credentials.
import { once } from "node:events";
import { readdirSync, rmSync } from "node:fs";
import { connect, createServer, type Socket } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { config } from "../config.ts";
import { ownersOfPort } from "../server/proc.ts";
import { version } from "../version.ts";
import { detach, killMarked, signal } from "./processes.ts";
import { MARK, Service, type Spec } from "./service.ts";
import { createServiceFront, Door } from "./service-front.ts";

interface Wanted {
  services: Spec[];
  /** Whether to restart even those whose settings are the same. */
  restart: boolean;
  /** Whether to give one that has failed another start at once, and wait for it. */
  retry: boolean;
  limitMs: number;
}

const SOCKET = join(config.state, `services-${version().slice(0, 12)}.sock`);
const SHUT = "shut";

/** Tells the supervisor what is wanted, starting it if need be, and gives the services that failed. */
export async function ensureServices(wanted: Wanted): Promise<unknown> {
  await retireOtherReleases();
  let socket = await reach();
  if (!socket) detach("supervise");
  for (const deadline = Date.now() + 20_000; !socket && Date.now() < deadline; await sleep(20)) socket = await reach();
  if (!socket) throw new Error("The supervisor of the services did not start");
  socket.write(`${JSON.stringify(wanted)}\n`);
  return readLine(socket);
}

/** Drops the services' visitors, and holds new ones until the next call of ensureServices. */
export async function shutOutVisitors(): Promise<void> {
  await retireOtherReleases();
  await tellIfRunning(SHUT);
}

/** Until the next call of ensureServices. */
export async function stopServices(): Promise<void> {
  await tellIfRunning({ services: [], restart: true, retry: false, limitMs: 0 });
}

async function tellIfRunning(message: Wanted | typeof SHUT): Promise<void> {
  const socket = await reach();
  if (!socket) return;
  socket.write(`${JSON.stringify(message)}\n`);
  await readLine(socket);
}

export async function supervise(): Promise<void> {
  const door = new Door();
  const services = new Map<string, Service>();
  // A second supervisor finds the port taken, and exits.
  await once(createServiceFront(services, door).listen(config.servicesPort, config.address), "listening");
  await killMarked(`${MARK}=.*`);
  [SOCKET, config.writingFlag].forEach((file) => rmSync(file, { force: true }));
  const obey = async (message: unknown) => {
    if (message === SHUT) return door.shut().then(() => ({}));
    door.isOpen = true;
    return bringInLine(services, message as Wanted);
  };
  let queue: Promise<unknown> = Promise.resolve();
  createServer((socket) => {
    socket.on("error", () => socket.destroy());
    readLine(socket)
      .then((message) => (queue = queue.catch(() => undefined).then(() => obey(message))))
      .then((reply) => socket.end(`${JSON.stringify(reply)}\n`))
      .catch(() => socket.destroy());
  }).listen(SOCKET);
}

async function bringInLine(services: Map<string, Service>, { services: specs, restart, retry, limitMs }: Wanted) {
  for (const [name, service] of services) {
    if (restart || (retry && service.failure) || !specs.some((spec) => isDeepStrictEqual(spec, service.spec))) {
      services.delete(name);
      await service.stop();
    }
  }
  for (const spec of specs) {
    if (!services.has(spec.name)) services.set(spec.name, new Service(spec, limitMs));
  }
  const all = [...services.values()];
  while (all.some((service) => !service.address && !service.failure)) await sleep(20);
  return { failures: all.flatMap((service) => service.failure ?? []) };
}

/** Ends a supervisor that another release of Pawl started, and its services. Its socket's name gives it away. */
async function retireOtherReleases(): Promise<void> {
  const others = readdirSync(config.state)
    .filter((name) => /^services.*\.sock$/.test(name))
    .map((name) => join(config.state, name))
    .filter((socket) => socket !== SOCKET);
  if (others.length === 0) return;
  for (let owners; (owners = ownersOfPort(config.servicesPort)).length > 0; await sleep(10)) {
    owners.forEach((pid) => signal(Number(pid), "SIGKILL"));
  }
  await killMarked(`${MARK}=.*`);
  others.forEach((socket) => rmSync(socket, { force: true }));
}

function reach(): Promise<Socket | undefined> {
  const socket = connect(SOCKET);
  return once(socket, "connect").then(
    () => socket,
    () => undefined,
  );
}

async function readLine(socket: Socket): Promise<unknown> {
  for await (const line of createInterface({ input: socket })) return JSON.parse(line);
  throw new Error("The connection closed with no message");
}
