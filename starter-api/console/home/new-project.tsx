import { hasCode } from "../api/http.ts";
import { projectApi } from "../api/projects.ts";
import { linkTo } from "../state/route.ts";
import { FormDialog } from "../ui/dialog.tsx";

const FIRST_PAGE = `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>Hello</title>
    <link rel="stylesheet" href="style.css">
  </head>
  <body>
    <h1>Hello</h1>
    <p>Edit this page. Each change goes live once it works.</p>
  </body>
</html>
`;

const FIRST_STYLE = `body {
  display: grid;
  place-content: center;
  min-height: 90vh;
  font-family: system-ui, sans-serif;
  text-align: center;
}
`;

async function create(name: string, gitUrl: string) {
  const api = projectApi(name);
  // The calls below would change a project that exists.
  const existing = await api.get().catch((error) => {
    if (!hasCode(error, "PROJECT_NOT_FOUND")) throw error;
  });
  if (existing) throw new Error(`There is already a project named ${name}.`);

  const files = [
    { path: "index.html", content: FIRST_PAGE },
    { path: "style.css", content: FIRST_STYLE },
  ];
  await (gitUrl ? api.importGit(gitUrl) : api.change({ files, baseVersion: 0, message: "Start the project" }));
  location.hash = linkTo({ project: name });
}

export function NewProject() {
  return (
    <FormDialog title="New project" verb="Create" action={(field) => create(field("name").trim(), field("git").trim())}>
      <label>
        Name
        <input name="name" required pattern="\s*[^.\s].*" autocomplete="off" spellcheck={false} />
        <span class="hint">Letters, digits, dots, hyphens and underscores.</span>
      </label>
      <label>
        Git repository
        <input name="git" type="url" placeholder="https://" autocomplete="off" spellcheck={false} />
        <span class="hint">Leave it empty to start from a simple page.</span>
      </label>
    </FormDialog>
  );
}
