// An agent's session on the official MCP client. Takes the server's URL and a zip of the counter app.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";

const [url, zip] = process.argv.slice(2);
const headers = { Authorization: `Bearer ${process.env.PAWL_API_KEY}`, Prefer: "wait=150" };
const client = new Client({ name: "test-agent", version: "1" }, { versionNegotiation: { mode: "auto" } });
await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } }));

/**
 * @param {string} name
 * @param {Record<string, unknown>} args
 */
async function call(name, args, fails = false) {
  const { content, isError } = await client.callTool({ name, arguments: args }, { timeout: 160_000 });
  const [{ text }, image] = content;
  console.log(`> ${name}\n${text}\n`);
  assert.equal(isError, fails);
  return { text, image };
}

const { tools } = await client.listTools();
assert.ok(tools.find(({ name }) => name === "read_file")?.annotations?.readOnlyHint);

const imported = await call("import_project", { archive: readFileSync(zip, "base64") });
assert.match(imported.text, /Version 1 passed its check/);

const edit = { path: "main.js", oldText: "let count = 0;", newText: "let count = firstCount();" };
const broken = await call("edit_file", edit, true);
assert.match(broken.text, /The preview stays on version 1/);
const [, path, line, missing] = /RUNTIME_ERROR in (\S+):(\d+): .*?(\w+) is not defined/.exec(broken.text) ?? [];

const source = await call("read_file", { path, offset: Number(line), limit: 1 });
assert.ok(source.text.includes(`${missing}()`));
const fixed = await call("edit_file", { path, oldText: `${missing}()`, newText: "41" });
assert.match(fixed.text, /Version 3 passed its check/);

const page = await call("browse", { actions: [{ action: "click", target: "Add one" }] });
assert.match(page.text, /Count: 42/);
assert.equal(Buffer.from(page.image.data, "base64").toString("latin1", 1, 4), "PNG");

const command = `echo more >> index.html; echo "$WORD" > ~/output/display/a.txt; seq 20000; exit 3`;
const ran = await call("run_command", { command, env: { WORD: "hello" } }, true);
assert.match(ran.text, /exited with code 3.*characters left out.*20000\n.*a\.txt \(stored\).*Version 4 passed/s);

await client.close();
