import { signal } from "@preact/signals";
import { ApiError, messageOf } from "../api/http.ts";
import { apiKey } from "../api/key.ts";
import { listProjects } from "../api/projects.ts";
import { linkedKey } from "../state/route.ts";
import { useSubmit, useTitle } from "../ui/hooks.ts";
import { Spinner } from "../ui/parts.tsx";
import { toast } from "../ui/toast.tsx";

export const linkSignIn = signal<"checking" | "done">("done");

linkedKey.subscribe((key) => {
  if (key === null) return;
  linkedKey.value = null;
  linkSignIn.value = "checking";
  void signIn(key)
    .catch((error) => toast(`The link did not sign you in. ${messageOf(error)}`))
    .finally(() => (linkSignIn.value = "done"));
});

async function signIn(key: string) {
  const unknown = new Error("Pawl does not know this key.");
  // A header cannot carry anything else.
  if (!/^[!-~]+$/.test(key)) throw unknown;
  await listProjects("", 1, { key }).catch((error) => {
    throw error instanceof ApiError && error.status === 401 ? unknown : error;
  });
  apiKey.value = key;
}

export function SignIn() {
  useTitle("Sign in");
  const { busy, error, onSubmit } = useSubmit((field) => signIn(field("key").trim()));
  return (
    <main class="sign-in">
      <form onSubmit={onSubmit}>
        <span class="logo" />
        <h1>Sign in to Pawl</h1>
        <label>
          API key
          <input name="key" type="password" autocomplete="off" required autofocus />
        </label>
        {error && (
          <p class="form-error" role="alert">
            {error}
          </p>
        )}
        <button class="primary" aria-disabled={busy}>
          {busy && <Spinner />}
          Sign in
        </button>
        <p class="hint">
          <code>bin/dev</code> prints a link that signs you in. The key stays in this browser until you sign out.
        </p>
      </form>
    </main>
  );
}
