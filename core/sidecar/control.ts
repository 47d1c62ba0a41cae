import { createHash, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import type { BrowseRequest } from "./browse/journey.ts";
import { Visitor } from "./browse/visitor.ts";
import { WarmBrowser } from "./check/browser.ts";
import { Checker } from "./check/checker.ts";
import type { CheckRequest, Observation } from "./check/observation.ts";
import { framesOf } from "./check/recorder.ts";
import { Site } from "./check/site.ts";
import { Sources } from "./check/sources.ts";
import { config } from "./config.ts";
import { capture, type CaptureRequest } from "./data/capture.ts";
import { startRemembering } from "./data/disk.ts";
import { thaw } from "./data/freeze.ts";
import { noteVisitorsLetIn } from "./data/periods.ts";
import { Diagnostics, type DiagnosticsRequest } from "./diagnostics.ts";
import { Gate } from "./front/gate.ts";
import { Front } from "./front/proxy.ts";
import { DevServer, type ServerRequest } from "./server/dev-server.ts";
import { memoryKills } from "./server/memory.ts";
import { unlessGone } from "./server/proc.ts";
import { stopServices } from "./workspace/supervisor.ts";
import { version } from "./version.ts";

/** Opens the visitors' port, the check's and the worker's, and warms the browser. */
export async function start(): Promise<void> {
  let token: Buffer | undefined;
  const isWorker = (request: IncomingMessage) =>
    (token ??= readToken()) !== undefined && timingSafeEqual(token, digest(String(request.headers["x-pawl-token"])));
  const ownVersion = version();
  const server = new DevServer();
  const diagnostics = new Diagnostics();

  const gate = new Gate();
  const flagHold = (stage = "") => writeFileSync(config.heldFlag, stage);
  gate.on("closing", flagHold).on("hold", () => flagHold("drained")).on("release", () => rmSync(config.heldFlag, { force: true }));
  gate.on("release", noteVisitorsLetIn);
  flagHold();
  const visitors = new Front(gate, server);
  const front = await listen(visitors.createServer(isWorker), config.frontPort, config.address);
  const checkFront = new Front(Gate.alwaysOpen(), server, (response) => response.destroy()).createServer(isWorker);

  const checked = new Site("http://check.preview.test", await listen(checkFront, 0, "127.0.0.1"));
  const browsed = new Site("http://app.preview.test", front);
  const browser = new WarmBrowser([checked, browsed]);
  const checker = new Checker(server, browser, checked);
  const visitor = new Visitor(browser, gate, browsed, server);

  async function hold({ epoch }: { epoch: number }): Promise<{ ok: boolean }> {
    const outcome = gate.hold(epoch);
    await gate.drained;
    if (outcome === "begun") {
      server.beginTrial();
      checker.abandon();
      diagnostics.abandon();
    }
    return { ok: outcome !== "stale" };
  }

  function check(request: CheckRequest): Promise<Observation> {
    if (request.epoch < gate.epoch) throw new Error(`Epoch ${request.epoch} is older than ${gate.epoch}`);
    return checker.check(request);
  }

  const calls: Record<string, (body: never) => object | undefined | Promise<object | undefined>> = {
    "/hold": hold,
    "/capture": async (request: CaptureRequest & { epoch: number; hold: boolean }) => {
      const isAllowed = request.hold ? (await hold(request)).ok : !gate.held;
      return isAllowed ? capture(request, !request.hold) : { status: "HELD" };
    },
    "/stop-services": () => stopServices().then(() => ({ ok: true })),
    "/release": ({ epoch }: { epoch: number }) => {
      const ok = gate.release(epoch);
      if (ok) setImmediate(() => gate.held || server.keepVigil());
      return { ok };
    },
    "/server": (request: ServerRequest) => server.await(request),
    "/outlive": ({ limitMs }: { limitMs: number }) => server.outlive(limitMs),
    "/cut": ({ withinMs }: { withinMs: number }) => ({ ok: visitors.cuts.anySince((server.lostPortAt ?? Date.now()) - withinMs) }),
    "/check": check,
    "/check-if-listening": async (both: { server: ServerRequest; check: CheckRequest }) => ({
      seen: (await server.await({ ...both.server, limitMs: 0 })).status === "LISTENING" ? await check(both.check) : undefined,
    }),
    "/diagnose": async (request: DiagnosticsRequest) => ({
      output: request.epoch === gate.epoch ? await diagnostics.run(request) : undefined,
    }),
    "/locate": async ({ origin, stack }: { origin: string; stack: string }) => ({
      source: await new Sources(new Site(origin, front), server.folder()).locate(framesOf(stack)),
    }),
    "/browse": (request: BrowseRequest) => visitor.browse(request),
    "/screenshot": async ({ epoch }: { epoch: number }) => ({ png: await checker.screenshot(epoch) }),
  };

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    response.setHeader("X-Pawl-Version", ownVersion);
    const call = calls[request.url ?? ""];
    if (!isWorker(request)) return reply(response, 401, { message: "The control token is wrong" });
    if (!call) return reply(response, 404, { message: "No such call" });
    const killsBefore = memoryKills();
    try {
      reply(response, 200, await call((await json(request)) as never));
    } catch (error) {
      console.error(error);
      reply(response, memoryKills() > killsBefore ? 507 : 500, { message: String(error) });
    }
  }

  
  const control = await listen(
    createServer((request, response) => void answer(request, response)),
    config.controlPort,
    config.address,
  );
  console.log(`Listening on ${front} and ${control}`);
  // A stray failure in one visit or check must not take the preview down.
  process.on("unhandledRejection", (error) => console.error(error));
  // The sidecar before this one may have died with the app stopped.
  thaw();
  startRemembering();
  checker.warm();
}

async function listen(server: Server, port: number, address: string): Promise<number> {
  // Longer than E2B's proxy keeps an idle connection, so that it never reuses one that is closing.
  server.keepAliveTimeout = 15 * 60_000;
  await once(server.listen(port, address), "listening");
  return (server.address() as AddressInfo).port;
}

function reply(response: ServerResponse, status: number, body: object = {}): void {
  response.writeHead(status, { "Content-Type": "application/json" }).end(JSON.stringify(body));
}

/** A sidecar that was started in a template has none until its sandbox is set up. */
function readToken(): Buffer | undefined {
  const text = unlessGone(() => readFileSync(join(config.state, "sidecar.token"), "utf8").trim(), "");
  return text ? digest(text) : undefined;
}

function digest(text: string): Buffer {
  return createHash("sha256").update(text).digest();
}
