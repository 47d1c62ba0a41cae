import { useState } from "preact/hooks";

const [LEAST, MOST, KEY_STEP] = [15, 70, 3];

/** The draggable first edge of a pane. It sets `--NAME` on the grid to the pane's share, measured from the far side. */
export function Splitter(props: { name: string; label: string; edge: "left" | "top"; initial: number }) {
  const [share, setShare] = useState(props.initial);
  const sideways = props.edge === "left";

  function resize(handle: HTMLElement, percent: number) {
    const bounded = Math.max(LEAST, Math.min(sideways ? MOST - LEAST : MOST, percent));
    handle.parentElement?.style.setProperty(`--${props.name}`, `${bounded}%`);
    setShare(bounded);
  }

  return (
    <div
      class={`splitter ${props.name}-splitter`}
      role="separator"
      tabIndex={0}
      aria-label={props.label}
      aria-orientation={sideways ? "vertical" : "horizontal"}
      aria-valuenow={Math.round(share)}
      onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
      onPointerMove={({ currentTarget: handle, pointerId, clientX, clientY }) => {
        const grid = handle.parentElement?.getBoundingClientRect();
        if (!grid || !handle.hasPointerCapture(pointerId)) return;
        resize(handle, 100 * (sideways ? (grid.right - clientX) / grid.width : (grid.bottom - clientY) / grid.height));
      }}
      onKeyDown={({ currentTarget: handle, key }) => {
        const sign = { ArrowLeft: 1, ArrowUp: 1, ArrowRight: -1, ArrowDown: -1 }[key];
        if (sign) resize(handle, share + sign * KEY_STEP);
      }}
    />
  );
}
