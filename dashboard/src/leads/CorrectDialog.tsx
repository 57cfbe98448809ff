import { useState } from "react";
import { useChange } from "../api/change";
import { ApiError } from "../api/client";
import type { Lead } from "../api/schema";
import { Check } from "../ui/fields/Check";
import { TextField } from "../ui/fields/TextField";
import { FormDialog } from "../ui/FormDialog";
import { correct } from "./correction";

const FIELDS = [
  ["name", "Name"],
  ["category", "Category"],
  ["email", "Email"],
  ["phone", "Phone"],
  ["website", "Website"],
  ["address", "Street address"],
  ["city", "Town"],
  ["state", "State"],
  ["postcode", "Postcode"],
  ["country", "Country"],
] as const;

interface Props {
  name: string;
  lead: Lead;
  onClose: () => void;
}

export function CorrectDialog({ name, lead, onClose }: Props) {
  const stored: Record<string, string> = {
    ...Object.fromEntries(FIELDS.map(([field]) => [field, lead[field] ?? ""])),
    closed: `${!!lead.closed}`,
  };
  const [edits, setEdits] = useState<Record<string, string>>({});
  const draft = { ...stored, ...edits };
  const save = useChange(async () => {
    // A field that is sent no longer follows its sources, so only changed ones are.
    const changed = Object.entries(edits).filter(([field, value]) => value !== stored[field]);
    if (!changed.length) throw new ApiError(0, "Nothing has been changed.");
    return correct(name, lead.lead_id, Object.fromEntries(changed));
  }, onClose);
  return (
    <FormDialog title="Correct this lead" submit="Save" change={save} onClose={onClose}>
      <p>What you change outranks its sources and its site, in every later run.</p>
      <div className="fields">
        {FIELDS.map(([field, label]) => (
          <TextField
            key={field}
            label={label}
            name={field}
            value={draft[field]}
            onChange={(value) => setEdits({ ...edits, [field]: value })}
          />
        ))}
      </div>
      <Check
        label="Closed for good"
        checked={draft.closed === "true"}
        onChange={(closed) => setEdits({ ...edits, closed: `${closed}` })}
      />
    </FormDialog>
  );
}
