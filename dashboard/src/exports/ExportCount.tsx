import { useExportPreview } from "../api/queries";
import type { NewExport } from "../api/schema";
import { count, counted, joined } from "../text/format";
import { describeLeftOut } from "../text/words";
import { Notice } from "../ui/Notice";
import { describeOptions } from "./choices";

export function ExportCount({ name, body }: { name: string; body: NewExport }) {
  const { format: _, ...selection } = body;
  const { data, isError } = useExportPreview(name, selection);
  if (isError) return null;
  const leftOut = data && describeLeftOut(data.left_out);
  return (
    <Notice>
      <div role="status">
        <b>
          {!data
            ? "Counting…"
            : joined(
                [leftOut && `${count(data.row_count)} of`, counted(data.matching, "lead")],
                " ",
              )}
        </b>
        <p>{describeOptions({ ...selection, preset: null })}</p>
        {leftOut && <p>Left out: {leftOut}</p>}
      </div>
    </Notice>
  );
}
