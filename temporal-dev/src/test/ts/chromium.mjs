import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { launch } from "puppeteer-core";

/** Starts the system's browser. The flag says which names it may resolve. */
export function launchChromium(resolverFlag) {
  return launch({
    executablePath: process.env.PATH.split(delimiter)
      .flatMap((folder) => ["google-chrome", "chromium"].map((name) => join(folder, name)))
      .find(existsSync),
    pipe: true,
    args: ["--no-sandbox", "--disable-gpu", "--disable-quic", "--disable-component-update", resolverFlag],
  });
}
