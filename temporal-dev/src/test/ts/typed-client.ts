// A caller's program on the client that is generated from /openapi.json. Takes the API's URL and a project's name.
import assert from "node:assert/strict";
import createClient from "openapi-fetch";
import type { components, paths, webhooks } from "./pawl.js";

const [baseUrl, project] = process.argv.slice(2);
const pawl = createClient<paths>({ baseUrl, headers: { Authorization: `Bearer ${process.env.PAWL_API_KEY}` } });
const params = { path: { project }, header: { Prefer: "wait=150" } };

const { data: first } = await pawl.POST("/v1/projects/{project}/builds", {
  params,
  body: {
    files: [
      { path: "index.html", content: '<h1>Shop</h1><script src="src/app.js"></script>' },
      { path: "src/app.js", content: "document.title = 'Café';" },
    ],
  },
});
assert.equal(first?.status, "ready");

const { data: edit } = await pawl.POST("/v1/projects/{project}/tools/edit_file", {
  params,
  body: { path: "src/app.js", oldText: "'Café'", newText: "missing()" },
});
assert.equal(edit?.ok, false);

const { data: second } = await pawl.GET("/v1/projects/{project}/builds/{version}", {
  params: { path: { project, version: "head" } },
});
const code: components["schemas"]["ErrorCode"] | undefined = second?.error?.code;
assert.deepEqual([second?.status, code, second?.error?.file], ["rolled_back", "RUNTIME_ERROR", "src/app.js"]);

const { data: live } = await pawl.GET("/v1/projects/{project}/files/{path}", {
  params: { path: { project, path: "src/app.js" }, query: { version: "live" } },
  parseAs: "text",
});
assert.match(live ?? "", /Café/);

// @ts-expect-error: a file needs its content
const { error } = await pawl.POST("/v1/projects/{project}/builds", { params, body: { files: [{ path: "a" }] } });
assert.equal(error?.code, "INVALID_CHANGE");

type Webhook = webhooks[keyof webhooks]["post"]["requestBody"]["content"]["application/json"];

export function mustNotCompile(build: components["schemas"]["Build"], event: Webhook) {
  // @ts-expect-error: there is no such status
  build.status = "done";
  // @ts-expect-error: it is null until a version passes
  build.liveVersion.toFixed();
  // @ts-expect-error: only the events of builds have a version
  assert.ok(event.data.version);
  return event.type === "build.ready" ? event.data.version : undefined;
}
