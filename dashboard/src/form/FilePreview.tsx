import { useState } from "react";
import { ApiError } from "../api/client";
import { usePreview } from "../api/queries";
import type { FileSource, Preview } from "../api/schema";
import { sentence } from "../text/format";
import { TextField } from "../ui/fields/TextField";
import { Notice } from "../ui/Notice";
import { Skeleton } from "../ui/Skeleton";
import { ColumnMapping } from "./ColumnMapping";
import { countryName } from "./RegionField";
import { SampleRows } from "./SampleRows";

interface Props {
  path: string;
  source: FileSource;
  region: string | null | undefined;
  onChange: (source: FileSource) => void;
}

export function FilePreview({ path, source, region, onChange }: Props) {
  const { data, error, isFetching } = usePreview(source, countryName(region) ? region! : null);
  // The last good preview stays, so that an override which broke the reading can be taken back.
  const [preview, setPreview] = useState<Preview>();
  if (data && data !== preview) setPreview(data);

  if (error instanceof ApiError && error.fields.some(({ field }) => field === "source.file")) {
    return (
      <p className="hint">This file is read from the server's disk, so it has no preview here.</p>
    );
  }
  return (
    <>
      {!preview && !error && <Skeleton />}
      {preview && (
        <ColumnMapping
          path={path}
          preview={preview}
          overrides={source.columns ?? {}}
          onChange={(columns) => onChange({ ...source, columns })}
        />
      )}
      {error && <Notice tone="bad">{sentence(error.message)}</Notice>}
      {preview && !error && <SampleRows rows={preview.rows} stale={isFetching} />}
      <details>
        <summary>Sheet and encoding</summary>
        <div className="fields">
          <TextField
            label="Sheet"
            name={`${path}.sheet`}
            placeholder="Detected"
            value={source.sheet}
            onChange={(sheet) => onChange({ ...source, sheet: sheet || null })}
          />
          <TextField
            label="Encoding"
            name={`${path}.encoding`}
            placeholder="Detected"
            hint="Such as cp1250, if letters look wrong."
            value={source.encoding}
            onChange={(encoding) => onChange({ ...source, encoding: encoding || null })}
          />
        </div>
      </details>
    </>
  );
}
