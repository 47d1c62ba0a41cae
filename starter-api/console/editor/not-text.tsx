import { Download, FileDigit } from "lucide-preact";
import { type Files, MOST_EDITED_BYTES } from "../state/files.ts";
import type { OpenFile } from "../state/open-file.ts";
import { nameOf } from "../state/tree-changes.ts";
import { size } from "../ui/format.ts";
import { useBlobUrl, useLoaded } from "../ui/hooks.ts";
import { Notice } from "../ui/parts.tsx";
import { toast } from "../ui/toast.tsx";

const PICTURE = /\.(png|jpe?g|gif|webp|avif|ico)$/i;
const KEEP_DOWNLOAD_MS = 60_000;

/** A file that the editor does not open. */
export function NotText({ files, file }: { files: Files; file: OpenFile }) {
  const entry = files.entries.value?.get(file.path);
  const read = () => files.api.file(file.path, files.version);
  const { value: picture } = useLoaded(
    async () => (PICTURE.test(file.path) ? read() : undefined),
    [file, entry?.sha256],
  );
  const pictureUrl = useBlobUrl(picture);

  async function download() {
    const link = document.createElement("a");
    link.href = URL.createObjectURL(await read());
    link.download = nameOf(file.path);
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), KEEP_DOWNLOAD_MS);
  }

  const why = file.kind.value === "huge" ? `The editor opens up to ${size(MOST_EDITED_BYTES)}` : "It is not UTF-8 text";
  return (
    <Notice icon={FileDigit} title={nameOf(file.path)}>
      {pictureUrl && <img class="picture" src={pictureUrl} alt="" />}
      <p>
        {size(entry?.size ?? 0)}
        {!pictureUrl && `. ${why}.`}
      </p>
      <button onClick={() => void download().catch(toast)}>
        <Download /> Download
      </button>
    </Notice>
  );
}
