import { useState } from "react";
import { useLocation } from "wouter";
import { useChange } from "../api/change";
import { answer, api, named } from "../api/client";
import type { CampaignDetail, NewExport } from "../api/schema";

import { useLeadQuery } from "../leads/leadQuery";
import { ROW_NOUNS } from "../text/words";
import { Check } from "../ui/fields/Check";
import { NumberField } from "../ui/fields/NumberField";
import { SelectField } from "../ui/fields/SelectField";
import { FormDialog } from "../ui/FormDialog";
import { Notice } from "../ui/Notice";
import { FORMATS } from "./choices";
import { ExportCount } from "./ExportCount";
import { LeadSelection } from "./LeadSelection";

const SHEET_FORMATS = { xlsx: FORMATS.xlsx, csv: FORMATS.csv } as typeof FORMATS;

interface Props {
  campaign: CampaignDetail;
  onClose: () => void;
}

export function ExportDialog({ campaign: { name, kind, config, outdated }, onClose }: Props) {
  const [, navigate] = useLocation();
  const { filters, isFiltered } = useLeadQuery();
  // It starts from the campaign's own choices, which a template may have made. A filtered list
  // takes the place of their filters.
  const { formats: _, ...own } = config?.exports ?? {};
  const { fields, preset, include, per_location } = own;
  const isOfList = kind === "leads" && isFiltered;
  const [body, setBody] = useState<NewExport>({
    ...(isOfList ? { fields, preset, include, per_location, ...filters } : own),
    format: kind === "leads" ? "xlsx" : "json",
  });
  const set = (changes: NewExport) => setBody({ ...body, ...changes });
  const [isOwnSheet, setOwnSheet] = useState(false);
  const hasSheet = config?.sources.some((source) => "file" in source);
  const sheet: NewExport = { own_sheet: true, format: body.format === "csv" ? "csv" : "xlsx" };
  const asked = isOwnSheet ? sheet : body;
  const create = useChange(
    () => answer(api.POST("/api/campaigns/{name}/exports", { ...named(name), body: asked })),
    () => {
      onClose();
      navigate(`/campaigns/${name}/exports`);
    },
  );
  return (
    <FormDialog
      title={`Export ${ROW_NOUNS[kind]}s`}
      submit="Create export"
      change={create}
      onClose={onClose}
    >
      {outdated && (
        <Notice tone="warn">
          <b>These leads are older than their inputs.</b> Run the campaign to its end first, or the
          file will be too.
        </Notice>
      )}
      {hasSheet && (
        <Check
          label="My own sheet back, filled in"
          hint="Every row as you gave it, with its blanks filled and new columns at the right."
          checked={isOwnSheet}
          onChange={setOwnSheet}
        />
      )}
      {kind === "leads" && !isOwnSheet && <ExportCount name={name} body={body} />}
      <div className="fields">
        <SelectField
          label="Format"
          name="format"
          options={isOwnSheet ? SHEET_FORMATS : FORMATS}
          value={asked.format}
          onChange={(format) => set({ format })}
        />
        {!isOwnSheet && (
          <NumberField
            label="Most rows"
            name="limit"
            placeholder="All"
            initial={body.limit}
            onChange={(limit) => set({ limit })}
          />
        )}
      </div>
      {kind === "leads" && !isOwnSheet && <LeadSelection body={body} set={set} />}
    </FormDialog>
  );
}
