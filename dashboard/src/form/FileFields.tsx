import { useMutation } from "@tanstack/react-query";
import { FileCheck, FileUp, LoaderCircle } from "lucide-react";
import { useState } from "react";
import { answer, api, upload } from "../api/client";
import type { FileSource } from "../api/schema";
import { fileName, sentence } from "../text/format";
import { Field } from "../ui/fields/Field";
import { Notice } from "../ui/Notice";
import { FilePreview } from "./FilePreview";
import { countryName } from "./RegionField";
import { UPLOAD } from "./uploading";

interface Props {
  path: string;
  source: FileSource | null;
  region: string | null | undefined;
  onChange: (source: FileSource) => void;
}

export function FileFields({ path, source, region, onChange }: Props) {
  const [isDraggedOver, setDraggedOver] = useState(false);
  const sending = useMutation({
    ...UPLOAD,
    mutationFn: async (chosen: File) => {
      const { file } = await upload(chosen);
      if (!source?.file) return { file };
      const body = { source: { file }, older: source, region: countryName(region) ? region : null };
      return answer(api.POST("/api/uploads/successor", { body }));
    },
    onSuccess: (newer) => onChange(newer),
  });
  return (
    <>
      <Field label="Listings file" name={`${path}.file`}>
        {(control) => (
          <div className={isDraggedOver ? "dropzone over" : "dropzone"}>
            <span className="medallion">
              {sending.isPending ? (
                <LoaderCircle className="spin" />
              ) : source ? (
                <FileCheck />
              ) : (
                <FileUp />
              )}
            </span>
            <div className="grow" role="status">
              <b>
                {sending.isPending
                  ? "Uploading…"
                  : source
                    ? fileName(source.file)
                    : "Drop a file here, or choose one"}
              </b>
              <p className="hint">
                {source
                  ? "A newer file takes its place, and its mapping."
                  : "CSV, Excel, JSON or Parquet."}
              </p>
            </div>
            <input
              {...control}
              type="file"
              // Of two uploads at once, the earlier might arrive last.
              disabled={sending.isPending}
              onDragEnter={() => setDraggedOver(true)}
              onDragLeave={() => setDraggedOver(false)}
              onDrop={() => setDraggedOver(false)}
              onChange={({ target }) => {
                if (target.files?.[0]) sending.mutate(target.files[0]);
                // So that choosing the same file again, once it is mended, counts as a change.
                target.value = "";
              }}
            />
          </div>
        )}
      </Field>
      {sending.error && <Notice tone="bad">{sentence(sending.error.message)}</Notice>}
      {source && (
        <FilePreview
          key={source.file}
          path={path}
          source={source}
          region={region}
          onChange={onChange}
        />
      )}
    </>
  );
}
