import type { Project } from "../api/types.ts";
import { Files } from "./files.ts";

/** The open project's files, and those of any project that was left with text still to save. */
const sessions = new Map<string, Files>();

export function filesOf(project: Project): Files {
  const id = `${project.id} ${project.createdAt}`;
  for (const [other, files] of sessions) {
    if (other !== id && !files.unsaved.peek()) sessions.delete(other);
  }
  const files = sessions.get(id) ?? new Files(project);
  sessions.set(id, files);
  return files;
}

addEventListener("beforeunload", (event) => {
  for (const files of sessions.values()) {
    if (files.unsaved.value) {
      files.beforeClosing();
      event.preventDefault();
    }
  }
});
