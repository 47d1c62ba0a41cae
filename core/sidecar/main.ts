// Runs in each preview sandbox. It fronts the dev server, holds visitors during a trial, and reports what a browser
// sees. It only observes and relays: the worker decides.
const [mode, folder = "."] = process.argv.slice(2);

if (mode === "static") {
  const { serveFolder } = await import("./static.ts");
  serveFolder(folder, Number(process.env.PORT));
} else if (mode === "adopt") {
  const { adopt } = await import("./install/adopt.ts");
  adopt(`${folder}/bun.lock`, process.argv[4] ?? "package-lock.json");
} else if (mode === "workspace") {
  const { main } = await import("./workspace/main.ts");
  await main(process.argv.slice(3));
} else {
  const { start } = await import("./control.ts");
  await start();
}

export {};
