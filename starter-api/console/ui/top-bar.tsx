import { BookOpen, LogOut } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { apiKey } from "../api/key.ts";
import { IconButton } from "./parts.tsx";

export function TopBar({ children }: { children?: ComponentChildren }) {
  return (
    <header class="top-bar" data-pane>
      <a class="brand" href="#" aria-label="Pawl: all projects">
        <span class="logo" />
        <span class="wide-only">Pawl</span>
      </a>
      {children ?? <span class="spacer" />}
      <a class="as-button icon wide-only" href="/docs" target="_blank" title="API reference" aria-label="API reference">
        <BookOpen />
      </a>
      <IconButton icon={LogOut} label="Sign out" onClick={() => (apiKey.value = null)} />
    </header>
  );
}
