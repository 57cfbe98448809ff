import { useState } from "react";
import { useChange } from "../api/change";
import { answer, api } from "../api/client";
import { counted } from "../text/format";
import { Field } from "../ui/fields/Field";
import { TextField } from "../ui/fields/TextField";
import { FormDialog } from "../ui/FormDialog";
import { toast } from "../ui/Toast";

export function AddSuppressionsDialog({ onClose }: { onClose: () => void }) {
  const [text, setText] = useState("");
  const [region, setRegion] = useState("");
  const values = text
    .split(/[\n,;]/)
    .map((value) => value.trim())
    .filter(Boolean);
  const suppress = useChange(
    () =>
      answer(api.POST("/api/suppressions", { body: { values, region: region.trim() || null } })),
    ({ added }) => {
      onClose();
      toast(`Added ${counted(added, "contact")}.`);
    },
  );
  return (
    <FormDialog title="Suppress contacts" submit="Suppress" change={suppress} onClose={onClose}>
      <Field label="Emails, domains and phones" name="values" hint="One to a line.">
        {(control) => (
          <textarea
            {...control}
            rows={6}
            spellCheck={false}
            value={text}
            onChange={(event) => setText(event.target.value)}
          />
        )}
      </Field>
      <TextField
        label="Country"
        name="region"
        placeholder="US, GB, DE…"
        hint="For numbers without a country code."
        value={region}
        onChange={setRegion}
      />
    </FormDialog>
  );
}
