import { createHash, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import type { BrowseRequest } from "./browse/journey.ts";
import { Visitor } from "./browse/visitor.ts";
import { Checker } from "./check/checker.ts";
import type { CheckRequest } from "./check/observation.ts";
import { config } from "./config.ts";
import { Gate } from "./front/gate.ts";
import { createFront } from "./front/proxy.ts";
import { DevServer, type ServerRequest } from "./server/dev-server.ts";
import { version } from "./version.ts";

/** Opens the visitors' port and the worker's, and warms the browser. */
export async function start(): Promise<void> {
  const token = digest(readFileSync(join(config.state, "sidecar.token"), "utf8").trim());
  const ownVersion = version();
  const gate = new Gate();
  const server = new DevServer();
  const checker = new Checker(server);

  const calls: Record<string, (body: never) => object | undefined | Promise<object | undefined>> = {
    "/hold": ({ epoch }: { epoch: number }) => {
      const outcome = gate.hold(epoch);
      if (outcome === "begun") {
        server.markLog();
        checker.abandon();
      }
      return { ok: outcome !== "stale" };
    },
    "/release": ({ epoch }: { epoch: number }) => {
      const ok = gate.release(epoch);
      if (ok) checker.passed(epoch);
      return { ok };
    },
    "/server": (request: ServerRequest) => server.await(request),
    "/check": (request: CheckRequest) => {
      if (request.epoch < gate.epoch) throw new Error(`Epoch ${request.epoch} is older than ${gate.epoch}`);
      return checker.check(request);
    },
    "/browse": (request: BrowseRequest) => visitor.browse(request),
    "/screenshot": async ({ epoch }: { epoch: number }) => ({ png: await checker.screenshot(epoch) }),
  };

  const isWorker = (request: IncomingMessage) =>
    timingSafeEqual(token, digest(String(request.headers["x-pawl-token"])));

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    response.setHeader("X-Pawl-Version", ownVersion);
    const call = calls[request.url ?? ""];
    if (!isWorker(request)) return reply(response, 401, { message: "The control token is wrong" });
    if (!call) return reply(response, 404, { message: "No such call" });
    try {
      reply(response, 200, await call((await json(request)) as never));
    } catch (error) {
      console.error(error);
      reply(response, 500, { message: String(error) });
    }
  }

  const front = await listen(createFront(gate, server, isWorker), config.frontPort);
  const visitor = new Visitor(checker.browser, gate, front);
  const control = await listen(
    createServer((request, response) => void answer(request, response)),
    config.controlPort,
  );
  console.log(`Listening on ${front} and ${control}`);
  // A stray failure in one visit or check must not take the preview down.
  process.on("unhandledRejection", (error) => console.error(error));
  checker.warm();
}

async function listen(server: Server, port: number): Promise<number> {
  // Longer than E2B's proxy keeps an idle connection, so that it never reuses one that is closing.
  server.keepAliveTimeout = 15 * 60_000;
  await once(server.listen(port, config.address), "listening");
  return (server.address() as AddressInfo).port;
}

function reply(response: ServerResponse, status: number, body: object = {}): void {
  response.writeHead(status, { "Content-Type": "application/json" }).end(JSON.stringify(body));
}

function digest(text: string): Buffer {
  return createHash("sha256").update(text).digest();
}
