// An unprivileged overlay cannot rename a folder that comes from its snapshot. Package managers fall back to
// copying, but Vite fails, so each sandbox gets its own copy of Vite's cache before anything runs.
import { spawnSync } from "node:child_process";

const COPY_IN_PLACE = 'cd "$0" && test -d .vite && cp -a .vite .vite-copy && rm -rf .vite && mv .vite-copy .vite';

export function copyViteCaches(): void {
  const projects = ["/home/user", "/tmp", "-maxdepth", "5", "-name", "node_modules", "-prune"];
  spawnSync("find", [...projects, "-exec", "sh", "-c", COPY_IN_PLACE, "{}", ";"], { stdio: "ignore" });
}
