// Drives the local server with E2B's own SDK. OfficialSdkTest starts the server and runs this.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { once } from "node:events";
import http from "node:http";
import { text } from "node:stream/consumers";
import { after, before, test } from "node:test";
import { CommandExitError, FileNotFoundError, Sandbox, TimeoutError } from "e2b";
import WebSocket from "ws";

const { E2B_API_URL, E2B_SANDBOX_URL, E2B_DOMAIN } = process.env;
const onLoopback = (url) => /^http:\/\/127\.0\.0\.1:\d+$/.test(url ?? "");
if (!onLoopback(E2B_API_URL) || !onLoopback(E2B_SANDBOX_URL) || E2B_DOMAIN !== "localhost") {
  throw new Error("Refusing to run: E2B_API_URL and E2B_SANDBOX_URL must be on 127.0.0.1, and E2B_DOMAIN must be localhost");
}

const APP = `
const server = require("http").createServer((request, response) => response.end(JSON.stringify(request.headers)));
server.on("upgrade", (request, socket) => {
  const accept = require("crypto").createHash("sha1")
    .update(request.headers["sec-websocket-key"] + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11").digest("base64");
  socket.write("HTTP/1.1 101 Switching Protocols\\r\\nConnection: Upgrade\\r\\nUpgrade: websocket\\r\\nSec-WebSocket-Accept: " + accept + "\\r\\n\\r\\n");
  socket.on("error", () => {}).on("data", () => socket.write(Buffer.from([0x81, 2, 104, 105])));
});
server.listen(3000, "localhost", () => console.log("listening"));`;

let sandbox;
const output = async (target, command, options) => (await target.commands.run(command, options)).stdout;
const previewHeaders = (target) => ({ host: target.getHost(3000), "e2b-traffic-access-token": target.trafficAccessToken ?? "" });

async function visit(headers) {
  const [response] = await once(http.get(E2B_SANDBOX_URL, { headers }), "response");
  return { status: response.statusCode, body: JSON.parse(await text(response)) };
}

async function serve(target) {
  await target.files.write("app.cjs", APP);
  await new Promise((onStdout, reject) => {
    target.commands.run("node app.cjs", { background: true, onStdout }).catch(reject);
  });
}

before(async () => {
  sandbox = await Sandbox.create({ envs: { GREETING: "héllo" }, network: { allowPublicTraffic: false } });
});

after(() => sandbox.kill());

test("commands report output, environment and exit codes", async () => {
  assert.equal(await output(sandbox, "echo $GREETING $OWN $(whoami) $PWD", { envs: { OWN: "x" } }), "héllo x user /home/user\n");
  await assert.rejects(sandbox.commands.run("echo oops > /dev/stderr; exit 3"), (error) => {
    assert.ok(error instanceof CommandExitError);
    assert.deepEqual([error.exitCode, error.stderr], [3, "oops\n"]);
    return true;
  });
  assert.equal((await output(sandbox, "head -c 3000000 /dev/zero | tr '\\0' x")).length, 3_000_000);
  await assert.rejects(sandbox.commands.run("true", { cwd: "/missing" }), /does not exist/);
});

test("a command outlives its client, and its earlier output is not replayed", async () => {
  let started;
  await new Promise((onStdout) => {
    started = sandbox.commands.run("echo early; read line; echo $line", { background: true, stdin: true, onStdout });
  });
  const first = await started;
  await first.disconnect();
  assert.ok((await sandbox.commands.list()).some(({ pid }) => pid === first.pid));
  const second = await sandbox.commands.connect(first.pid);
  await sandbox.commands.sendStdin(first.pid, "late\n");
  assert.equal((await second.wait()).stdout, "late\n");
  const afterExit = await (await sandbox.commands.connect(first.pid)).wait();
  assert.deepEqual([afterExit.exitCode, afterExit.stdout], [0, ""]);
  assert.equal(await sandbox.commands.kill(first.pid), false);
});

test("a deadline kills one process and not its children", async () => {
  const command = "echo $$ > parent; sleep 60 & echo $! > child; wait";
  await assert.rejects(sandbox.commands.run(command, { timeoutMs: 1000 }), TimeoutError);
  const check = "while kill -0 $(cat parent); do sleep 0.02; done; kill $(cat child) && echo survived";
  assert.equal(await output(sandbox, check), "survived\n");
});

test("a killed command ends with -1", async () => {
  const command = await sandbox.commands.run("exec sleep 60", { background: true });
  assert.equal(await command.kill(), true);
  await assert.rejects(command.wait(), { exitCode: -1 });
});

test("files are written, read, listed, moved and removed", async () => {
  const bytes = Uint8Array.from({ length: 300_000 }, (_, index) => index % 251);
  await sandbox.files.write([
    { path: "app/src/café.txt", data: "naïve\r\n" },
    { path: "app/empty", data: "" },
    { path: "/home/user/app/logo.bin", data: bytes.buffer },
  ]);
  await sandbox.files.write("app/zipped.txt", "squeezed", { gzip: true });
  assert.equal(await sandbox.files.read("app/src/café.txt"), "naïve\r\n");
  assert.equal(await sandbox.files.read("app/empty"), "");
  assert.equal(await sandbox.files.read("app/zipped.txt"), "squeezed");
  assert.ok(Buffer.from(await sandbox.files.read("app/logo.bin", { format: "bytes" })).equals(bytes));
  const names = (await sandbox.files.list("app", { depth: 2 })).map(({ name }) => name);
  assert.deepEqual(names.sort(), ["café.txt", "empty", "logo.bin", "src", "zipped.txt"]);
  assert.equal(await sandbox.files.makeDir("app/src"), false);
  await sandbox.files.rename("app/logo.bin", "public/logo.bin");
  const { size, permissions, owner } = await sandbox.files.getInfo("public/logo.bin");
  assert.deepEqual([size, permissions, owner], [bytes.length, "-rw-r--r--", "user"]);
  await assert.rejects(sandbox.files.write("app", "over a folder"), /directory/);
  await sandbox.files.remove("app");
  assert.equal(await sandbox.files.exists("app"), false);
  await assert.rejects(sandbox.files.read("app/empty"), FileNotFoundError);
});

test("a private preview needs its token, and a pause cuts it but keeps the server", async () => {
  await serve(sandbox);
  const headers = previewHeaders(sandbox);
  assert.equal((await visit({ host: headers.host })).status, 403);
  const { body } = await visit({ ...headers, "x-forwarded-host": "spoofed.test" });
  assert.deepEqual([body.host, body["x-forwarded-host"]], [headers.host, undefined]);

  const socket = new WebSocket(E2B_SANDBOX_URL, { headers });
  await once(socket, "open");
  socket.send("hello");
  assert.equal(String((await once(socket, "message"))[0]), "hi");
  await Promise.all([once(socket, "close"), sandbox.pause()]);
  assert.equal((await sandbox.getInfo()).state, "paused");
  assert.equal((await visit(headers)).body.message, "The sandbox was not found");

  await sandbox.connect();
  assert.equal((await visit(headers)).status, 200);
  const closed = await visit({ ...headers, host: sandbox.getHost(3001) });
  assert.deepEqual([closed.status, closed.body.port], [502, 3001]);
});

test("a masked host is replaced, and the real one forwarded", async () => {
  const masked = await Sandbox.create({ network: { maskRequestHost: "localhost:${PORT}" } });
  await serve(masked);
  const { body } = await visit(previewHeaders(masked));
  assert.deepEqual([body.host, body["x-forwarded-host"]], ["localhost:3000", masked.getHost(3000)]);
  await masked.kill();
});

test("a snapshot starts new sandboxes, and cannot be deleted under them", async () => {
  await sandbox.files.write("kept.txt", "before");
  const { snapshotId } = await sandbox.createSnapshot();
  await sandbox.files.write("kept.txt", "after");
  const copy = await Sandbox.create(snapshotId);
  assert.equal(await output(copy, "cat kept.txt; echo $GREETING"), "beforehéllo\n");
  assert.deepEqual((await Sandbox.listSnapshots().nextItems()).map((each) => each.snapshotId), [snapshotId]);
  await assert.rejects(Sandbox.deleteSnapshot(snapshotId), /400/);
  await copy.kill();
  assert.equal(await Sandbox.deleteSnapshot(snapshotId), true);
  await assert.rejects(Sandbox.create(snapshotId), /not found/);
});

test("the list filters by metadata and comes in pages", async () => {
  const made = await Promise.all([1, 2, 3].map(() => Sandbox.create({ metadata: { group: "paged" } })));
  const pages = Sandbox.list({ query: { metadata: { group: "paged" } }, limit: 2 });
  const listed = [await pages.nextItems(), await pages.nextItems()];
  assert.deepEqual([listed[0].length, pages.hasNext], [2, false]);
  assert.deepEqual(listed.flat().map(({ sandboxId }) => sandboxId).sort(), made.map(({ sandboxId }) => sandboxId).sort());
  await Promise.all(made.map((each) => each.kill()));
  assert.equal(await made[0].isRunning(), false);
  assert.equal(await Sandbox.kill(made[0].sandboxId), false);
});
