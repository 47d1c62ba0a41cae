import { signal } from "@preact/signals";
import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { useSubmit } from "./hooks.ts";
import { Spinner } from "./parts.tsx";

const shown = signal<VNode | undefined>(undefined);

export function showDialog(dialog: VNode) {
  shown.value ??= dialog;
}

/** The browser gives the focus back to where it was. */
export function closeDialog() {
  document.querySelector("dialog")?.close();
  shown.value = undefined;
}

addEventListener("hashchange", closeDialog);

export const Dialogs = () => shown.value ?? null;

export function Dialog({ label, kind, children }: { label: string; kind?: string; children: ComponentChildren }) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog
      ref={dialog}
      class={kind}
      aria-label={label}
      onClose={() => dialog.current && closeDialog()}
      onMouseDown={(event) => event.target === dialog.current && closeDialog()}
    >
      {children}
    </dialog>
  );
}

interface FormProps {
  title: string;
  verb: string;
  danger?: boolean;
  action: (field: (name: string) => string) => Promise<unknown>;
  children: ComponentChildren;
}

/** Stays open, with what was typed, until its action succeeds. */
export function FormDialog({ title, verb, danger, action, children }: FormProps) {
  const self = shown.peek();
  const { busy, error, onSubmit } = useSubmit((field) =>
    action(field).then(() => shown.peek() === self && closeDialog()),
  );
  return (
    <Dialog label={title}>
      <form onSubmit={onSubmit}>
        <h2>{title}</h2>
        {children}
        {error && (
          <p class="form-error" role="alert">
            {error}
          </p>
        )}
        <footer>
          <button type="button" onClick={closeDialog}>
            Cancel
          </button>
          <button class={danger ? "danger" : "primary"} aria-disabled={busy}>
            {busy && <Spinner />}
            {verb}
          </button>
        </footer>
      </form>
    </Dialog>
  );
}
