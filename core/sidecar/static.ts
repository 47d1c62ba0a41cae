import { createServer } from "node:http";
import send, { type SendOptions } from "send";
import { STATIC_SERVER } from "./server/kind.ts";

const WELL_KNOWN = "/.well-known/";

/** The server of a project that is only files. */
export function serveFolder(root: string, port: number): void {
  const options: SendOptions = { root, dotfiles: "ignore", extensions: ["html"], etag: false, lastModified: false };
  createServer((request, response) => {
    const [path = "/"] = (request.url ?? "/").split("?");
    response.setHeader("Cache-Control", "no-store").setHeader("Server", STATIC_SERVER);
    // The one hidden folder that is meant for the web. What is hidden within it stays so.
    const isWellKnown = path.startsWith(WELL_KNOWN) && !/[/\\](\.|%2e)|%(2f|5c)/i.test(path.slice(WELL_KNOWN.length - 1));
    send(request, path, isWellKnown ? { ...options, dotfiles: "allow" } : options).pipe(response);
  }).listen(port, "127.0.0.1", () => console.log(`Serving ${root} on port ${port}`));
}
