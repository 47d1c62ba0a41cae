import { ApiError, type Call, json, send } from "./http.ts";
import type { Build, Change, FileDiff, FileEntry, LogLine, Project } from "./types.ts";

export interface ProjectsPage {
  projects: Project[];
  next: string | null;
}

export const listProjects = (after: string, limit: number, call?: Call) =>
  json<ProjectsPage>(`/v1/projects?after=${encodeURIComponent(after)}&limit=${limit}`, call);

export type ProjectApi = ReturnType<typeof projectApi>;

/** The calls about one project. */
export function projectApi(name: string) {
  const root = `/v1/projects/${encodeURIComponent(name)}`;
  return {
    eventsUrl: `${root}/events`,
    get: () => json<Project>(root),
    /** The project as it is now. Refuses another one that has taken its name. */
    async again(known: Project) {
      const project = await json<Project>(root);
      if (project.createdAt === known.createdAt) return project;
      throw new ApiError(404, "PROJECT_NOT_FOUND", "This project was deleted, and a new one has its name.");
    },
    delete: () => send(root, { method: "DELETE" }),
    wish: (wish: "resume" | "restart" | "pause" | "stop") =>
      json<Project>(`${root}/${wish}`, { method: "POST", headers: { Prefer: "wait=60" } }),
    importGit: (gitUrl: string) => send(`${root}/imports`, { body: { gitUrl } }),
    change: (body: Change, idempotencyKey?: string) =>
      json<Build>(`${root}/builds`, { body, headers: idempotencyKey ? { "Idempotency-Key": idempotencyKey } : {} }),
    restore: (version: number) => json<Build>(`${root}/restore`, { body: { version } }),
    cancel: (version: number) => send(`${root}/builds/${version}/cancel`, { method: "POST" }),
    build: (version: number) => json<Build>(`${root}/builds/${version}`),
    builds: async (before: number, limit: number) =>
      (await json<{ builds: Build[] }>(`${root}/builds?before=${before}&limit=${limit}`)).builds,
    screenshot: async (version: number) => (await send(`${root}/builds/${version}/screenshot`)).blob(),
    files: () => json<{ version: number; files: FileEntry[] }>(`${root}/files`),
    file: async (path: string, version: number) =>
      (await send(`${root}/files/${path.split("/").map(encodeURIComponent).join("/")}?version=${version}`)).blob(),
    diff: async (from: number | undefined, to: number) =>
      (await json<{ files: FileDiff[] }>(`${root}/diff?to=${to}${from ? `&from=${from}` : ""}`)).files,
    logs: async (after: number, limit: number) =>
      (await json<{ lines: LogLine[] }>(`${root}/logs?after=${after}&limit=${limit}`)).lines,
  };
}
