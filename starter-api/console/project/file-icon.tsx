import { Braces, CodeXml, File, FileCode, FileText, Hash, Image, type LucideIcon } from "lucide-preact";

const KINDS: [RegExp, LucideIcon, string][] = [
  [/\.[cm]?[jt]sx?$/i, FileCode, "blue"],
  [/\.(html?|vue|svelte|astro)$/i, CodeXml, "orange"],
  [/\.(s?css|less)$/i, Hash, "violet"],
  [/\.jsonc?$/i, Braces, "amber"],
  [/\.(png|jpe?g|gif|webp|avif|svg|ico)$/i, Image, "green"],
  [/\.(mdx?|txt)$/i, FileText, "grey"],
];

export function FileIcon({ path }: { path: string }) {
  const [, Icon = File, colour = "grey"] = KINDS.find(([pattern]) => pattern.test(path)) ?? [];
  return <Icon class={`tint-${colour}`} />;
}
