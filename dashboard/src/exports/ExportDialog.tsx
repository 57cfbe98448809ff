import { useState } from "react";
import { useLocation } from "wouter";
import { useChange } from "../api/change";
import { answer, api, named } from "../api/client";
import type { CampaignDetail, NewExport } from "../api/schema";

import { useLeadQuery } from "../leads/leadQuery";
import { ROW_NOUNS } from "../text/words";
import { NumberField } from "../ui/fields/NumberField";
import { SelectField } from "../ui/fields/SelectField";
import { FormDialog } from "../ui/FormDialog";
import { Notice } from "../ui/Notice";
import { FORMATS } from "./choices";
import { LeadSelection } from "./LeadSelection";

interface Props {
  campaign: CampaignDetail;
  onClose: () => void;
}

export function ExportDialog({ campaign: { name, kind, config }, onClose }: Props) {
  const [, navigate] = useLocation();
  const { query, isFiltered } = useLeadQuery();
  // It starts from the campaign's own choices, which a template may have made.
  const { formats: _, ...own } = config?.exports ?? {};
  const [body, setBody] = useState<NewExport>({
    ...own,
    format: kind === "leads" ? "xlsx" : "json",
    has_email: query.has_email ?? own.has_email,
    has_phone: query.has_phone ?? own.has_phone,
  });
  const set = (changes: NewExport) => setBody({ ...body, ...changes });
  const create = useChange(
    () => answer(api.POST("/api/campaigns/{name}/exports", { ...named(name), body })),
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
      {isFiltered && (
        <Notice>The export follows the choices below, not the list's search and filters.</Notice>
      )}
      <div className="fields">
        <SelectField
          label="Format"
          name="format"
          options={FORMATS}
          value={body.format}
          onChange={(format) => set({ format })}
        />
        <NumberField
          label="Most rows"
          name="limit"
          placeholder="All"
          initial={body.limit}
          onChange={(limit) => set({ limit })}
        />
      </div>
      {kind === "leads" && <LeadSelection body={body} set={set} />}
    </FormDialog>
  );
}
