import { createServer } from "node:http";
import send from "send";

/** The server of a project that is only files. */
export function serveFolder(root: string, port: number): void {
  createServer((request, response) => {
    const [path = "/"] = (request.url ?? "/").split("?");
    response.setHeader("Cache-Control", "no-store");
    send(request, path, { root, dotfiles: "ignore", extensions: ["html"], etag: false, lastModified: false }).pipe(response);
  }).listen(port, "127.0.0.1", () => console.log(`Serving ${root} on port ${port}`));
}
