import { createServer } from "node:http";
import send, { type SendOptions } from "send";
import { STATIC_SERVER } from "./server/kind.ts";

/** The server of a project that is only files. */
export function serveFolder(root: string, port: number): void {
  const options: SendOptions = { root, dotfiles: "ignore", extensions: ["html"], etag: false, lastModified: false };
  createServer((request, response) => {
    const [path = "/"] = (request.url ?? "/").split("?");
    response.setHeader("Cache-Control", "no-store").setHeader("Server", STATIC_SERVER);
    send(request, path, options).pipe(response);
  }).listen(port, "127.0.0.1", () => console.log(`Serving ${root} on port ${port}`));
}
