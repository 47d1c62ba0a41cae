/** What a page shows, cut to a size that is worth sending. */
export interface Outline {
  title: string;
  text: string;
  textLeftOut: number;
  controls: string[];
  controlsLeftOut: number;
}

/**
 * Runs in the page. It is sent as text, so it can use nothing outside itself. It finds an element by the same name
 * that it lists it under.
 */
export function readDom() {
  const MOST_CHARS = 11_000;
  const MOST_CONTROLS = 100;
  const CONTROL =
    "a[href], button, input, textarea, select, summary, [contenteditable=''], [contenteditable=true], [onclick], " +
    "[role=button], [role=link], [role=tab], [role^=menuitem], [role=option], [role=checkbox], [role=radio], " +
    "[role=switch], [role=combobox], [role=textbox], [role=slider]";
  const TOOLS = "nextjs-portal, next-route-announcer, astro-dev-toolbar";

  const tidy = (text: string | null | undefined) => (text ?? "").replace(/\s+/g, " ").trim();
  const textOf = (element: Element) => (element instanceof HTMLElement ? element.innerText : element.textContent);
  const isVisible = (element: Element) => element.checkVisibility({ visibilityProperty: true });

  function beneath(root: ParentNode): Element[] {
    return [...root.querySelectorAll("*")].flatMap((element) =>
      element.shadowRoot && !element.matches(TOOLS) ? [element, ...beneath(element.shadowRoot)] : element,
    );
  }

  /** The names that an element goes by, the best first. */
  function names(element: Element): string[] {
    const field = element as Partial<HTMLInputElement>;
    const labelledBy = element.getAttribute("aria-labelledby")?.split(" ") ?? [];
    const isField = element.matches("select, textarea");
    return [
      element.getAttribute("aria-label"),
      labelledBy.map((id) => document.getElementById(id)?.textContent).join(" "),
      // A label that wraps a select would otherwise include its options.
      ...[...(field.labels ?? [])].map((label) => label.innerText.replace(textOf(element), "")),
      isField ? "" : textOf(element),
      element.matches("input:is([type=submit], [type=button], [type=reset])") ? field.value : "",
      ...["placeholder", "title", "name"].map((attribute) => element.getAttribute(attribute)),
      element.querySelector("img[alt]")?.getAttribute("alt"),
    ]
      .map(tidy)
      .filter(Boolean);
  }

  function describe(element: Element): string {
    const quote = (text: string) => JSON.stringify(text.slice(0, 80));
    const input = element instanceof HTMLInputElement ? `input(${element.type})` : undefined;
    const words = [element.getAttribute("role") ?? input ?? element.localName, quote(names(element)[0] ?? "")];
    if (element.id) words.push(`#${CSS.escape(element.id)}`);
    if (element.matches("a[href]")) words.push(`href=${quote(element.getAttribute("href") ?? "")}`);
    if (element.matches("select, textarea, input:not([type=checkbox], [type=radio], [type=submit], [type=button])"))
      words.push(`value=${quote((element as HTMLInputElement).value)}`);
    if (element.matches(":checked, [aria-checked=true], [aria-selected=true]")) words.push("checked");
    if (element.matches(":disabled, [aria-disabled=true]")) words.push("disabled");
    return words.join(" ").slice(0, 300);
  }

  function selected(elements: Element[], selector: string): Element[] {
    return CSS.supports(`selector(${selector})`) ? elements.filter((element) => element.matches(selector)) : [];
  }

  const visible = beneath(document).filter(isVisible);
  const controls = visible.filter((element) => element.matches(CONTROL));

  return {
    describe,

    outline(): Outline {
      // innerText does not look into shadow roots.
      const shadows = visible.filter((element) => element.parentNode instanceof ShadowRoot);
      const text = [document.body ?? document.documentElement, ...shadows]
        .map(textOf)
        .join("\n")
        .replace(/\n{2,}/g, "\n")
        .trim();
      return {
        title: document.title.slice(0, 300),
        text: text.slice(0, MOST_CHARS),
        textLeftOut: Math.max(0, text.length - MOST_CHARS),
        controls: controls.slice(0, MOST_CONTROLS).map(describe),
        controlsLeftOut: Math.max(0, controls.length - MOST_CONTROLS),
      };
    },

    /** The elements that match in the first way that any do: whole names, then a selector, then parts of names. */
    find(target: string): Element[] {
      const wanted = tidy(target).toLowerCase();
      const is = (name: string) => name.toLowerCase() === wanted;
      const has = (name: string) => name.toLowerCase().includes(wanted);
      const named = (matches: typeof is) => controls.filter((control) => names(control).some(matches));
      const showing = (matches: typeof is) => {
        const found = new Set(visible.filter((element) => matches(tidy(textOf(element)))));
        return [...found].filter((element) => ![...element.children].some((child) => found.has(child)));
      };
      const ways = [
        () => named(is),
        () => showing(is),
        () => selected(visible, target),
        () => named(has),
        () => showing(has),
      ];
      for (const way of ways) {
        const found = way();
        if (found.length > 0) return found;
      }
      return [];
    },
  };
}
