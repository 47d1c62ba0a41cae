import { render } from "preact";
import { apiKey } from "./api/key.ts";
import { ProjectList } from "./home/project-list.tsx";
import { linkSignIn, SignIn } from "./home/sign-in.tsx";
import { ProjectPage } from "./project/page.tsx";
import { route } from "./state/route.ts";
import "./styles/main.css";
import { Dialogs } from "./ui/dialog.tsx";
import { Toasts } from "./ui/toast.tsx";

function Page() {
  const { project, after } = route.value;
  if (linkSignIn.value === "checking") return null;
  if (apiKey.value === null) return <SignIn />;
  return project ? <ProjectPage key={project} name={project} /> : <ProjectList key={after} after={after} />;
}

render(
  <>
    <Page />
    <Dialogs />
    <Toasts />
  </>,
  document.body,
);
