import { use, useState } from "react";
import { ApiError } from "../api/client";
import { useOutline } from "../api/queries";
import type { FileSource, Outline } from "../api/schema";
import { sentence } from "../text/format";
import { FieldProblems } from "../ui/fields/Form";
import { SelectField } from "../ui/fields/SelectField";
import { TextField } from "../ui/fields/TextField";
import { Notice } from "../ui/Notice";
import { Skeleton } from "../ui/Skeleton";
import { ColumnMapping } from "./ColumnMapping";
import { countryName } from "./RegionField";
import { RejectedRows } from "./RejectedRows";
import { SampleRows } from "./SampleRows";

interface Props {
  path: string;
  source: FileSource;
  region: string | null | undefined;
  onChange: (source: FileSource) => void;
}

export function FilePreview({ path, source, region, onChange }: Props) {
  const { data, error, isFetching } = useOutline(source, countryName(region) ? region! : null);
  // The last one stays, so that an override which the server refuses can be taken back.
  const [outline, setOutline] = useState<Outline>();
  if (data && data !== outline) setOutline(data);
  // Saving is refused for the same problem, and the form then brings this notice into view.
  const isRefused = use(FieldProblems).some(
    ({ field }) => field.startsWith(`${path}.columns`) || field === `${path}.sheet`,
  );

  if (error instanceof ApiError && error.fields.some(({ field }) => field === "source.file")) {
    return (
      <p className="hint">
        This file is read from the server's disk. Upload it to preview it and choose its columns.
      </p>
    );
  }
  const problem = error?.message ?? outline?.problem;
  const sheets = new Set(outline?.sheets).add(source.sheet ?? "");
  sheets.delete("");
  return (
    <>
      {!outline && !error && <Skeleton />}
      {problem && (
        <div aria-invalid={isRefused} tabIndex={-1}>
          <Notice tone="bad">{sentence(problem)}</Notice>
        </div>
      )}
      {(sheets.size > 1 || source.sheet) && (
        <div className="fields">
          <SelectField
            label="Sheet"
            blank={outline?.preview || source.sheet ? "Detected" : "Choose a sheet"}
            options={Object.fromEntries([...sheets].map((sheet) => [sheet, sheet]))}
            value={source.sheet}
            // The columns that were chosen are the other sheet's.
            onChange={(sheet) => onChange({ ...source, sheet: sheet ?? null, columns: {} })}
          />
        </div>
      )}
      {outline && (
        <ColumnMapping
          key={source.sheet}
          outline={outline}
          overrides={source.columns ?? {}}
          onChange={(columns) => onChange({ ...source, columns })}
        />
      )}
      {outline?.preview && !error && (
        <>
          <SampleRows rows={outline.preview.rows} stale={isFetching} />
          <RejectedRows preview={outline.preview} stale={isFetching} />
        </>
      )}
      {!outline?.sheets.length && (
        <details>
          <summary>Letters look wrong?</summary>
          <div className="fields">
            <TextField
              label="Encoding"
              name={`${path}.encoding`}
              placeholder="Detected"
              hint="Such as cp1250."
              value={source.encoding}
              onChange={(encoding) => onChange({ ...source, encoding: encoding || null })}
            />
          </div>
        </details>
      )}
    </>
  );
}
