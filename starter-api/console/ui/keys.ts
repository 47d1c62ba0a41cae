/** The index that a key moves to in a list of this length, if it is a key that moves. */
export function movedIndex(key: string, index: number, length: number, axis: "row" | "column"): number | undefined {
  const [back, forward] = axis === "row" ? ["ArrowLeft", "ArrowRight"] : ["ArrowUp", "ArrowDown"];
  const moves = { [back]: index - 1, [forward]: index + 1, PageUp: index - 10, PageDown: index + 10 };
  const target = { ...moves, Home: 0, End: length - 1 }[key];
  return target === undefined ? undefined : Math.max(0, Math.min(length - 1, target));
}

/** A key handler for tabs or a list box: the arrows focus and choose a neighbour. */
export function roving(axis: "row" | "column") {
  return (event: KeyboardEvent) => {
    const items = [...(event.currentTarget as Element).querySelectorAll<HTMLElement>("[role=tab], [role=option]")];
    const index = movedIndex(event.key, items.indexOf(event.target as HTMLElement), items.length, axis);
    if (index === undefined) return;
    event.preventDefault();
    items[index]?.focus();
    items[index]?.click();
  };
}

/** Moves the focus to the next pane that is showing, or the one before. */
export function focusNextPane(step: 1 | -1) {
  const panes = [...document.querySelectorAll<HTMLElement>("[data-pane]")].filter((pane) => pane.offsetWidth > 0);
  const index = panes.findIndex((pane) => pane.contains(document.activeElement));
  const pane = panes.at((index + step) % panes.length);
  const shown = (selector: string) =>
    [...(pane?.querySelectorAll<HTMLElement>(selector) ?? [])].find((element) => element.checkVisibility());
  (shown("[role=tree], [role=textbox], [role=option][tabindex='0']") ?? shown("a, button:enabled") ?? pane)?.focus();
}
