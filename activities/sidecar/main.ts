import { serveFolder } from "./static.ts";

const [mode, folder = "."] = process.argv.slice(2);
if (mode === "static") {
  serveFolder(folder, Number(process.env.PORT));
}
