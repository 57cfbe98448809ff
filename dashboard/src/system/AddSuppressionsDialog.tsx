import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { useChange } from "../api/change";
import { answer, api } from "../api/client";
import { useCampaigns } from "../api/queries";
import { counted } from "../text/format";
import { Check } from "../ui/fields/Check";
import { Field } from "../ui/fields/Field";
import { SelectField } from "../ui/fields/SelectField";
import { TextField } from "../ui/fields/TextField";
import { FormDialog } from "../ui/FormDialog";
import { toast } from "../ui/Toast";
import { ReachedLeads } from "./ReachedLeads";

export function AddSuppressionsDialog({ onClose }: { onClose: () => void }) {
  const [form, setForm] = useState({ text: "", region: "", campaign: "", bounced: false });
  const campaigns = useCampaigns().data ?? [];
  const body = {
    values: form.text
      .split(/[\n,;]/)
      .map((value) => value.trim())
      .filter(Boolean),
    region: form.region.trim() || null,
    campaign: form.campaign || null,
    bounced: form.bounced,
  };
  const suppress = useChange(
    () => answer(api.POST("/api/suppressions", { body })),
    ({ added }) => {
      onClose();
      toast(`Added ${counted(added, "contact")}.`);
    },
  );
  const check = useMutation({
    mutationFn: () => answer(api.POST("/api/suppressions/preview", { body })),
  });
  function set(changes: Partial<typeof form>) {
    setForm({ ...form, ...changes });
    check.reset();
  }
  const isReady = form.bounced || check.isSuccess;
  return (
    <FormDialog<unknown>
      title="Suppress contacts"
      submit={isReady ? "Suppress" : "Continue"}
      change={isReady ? suppress : check}
      onClose={onClose}
    >
      <Field label="Emails, domains and phones" name="values" hint="One to a line.">
        {(control) => (
          <textarea
            {...control}
            rows={6}
            spellCheck={false}
            value={form.text}
            onChange={(event) => set({ text: event.target.value })}
          />
        )}
      </Field>
      <div className="fields">
        <TextField
          label="Country"
          name="region"
          placeholder="US, GB, DE…"
          hint="For numbers without a country code."
          value={form.region}
          onChange={(region) => set({ region })}
        />
        <SelectField
          label="Campaign"
          name="campaign"
          blank="All campaigns"
          options={Object.fromEntries(campaigns.map(({ name }) => [name, name]))}
          value={form.campaign}
          onChange={(campaign) => set({ campaign: campaign ?? "" })}
        />
      </div>
      <Check
        label="These addresses bounced"
        hint="Their leads stay, with their next best address."
        checked={form.bounced}
        onChange={(bounced) => set({ bounced })}
      />
      {check.data && <ReachedLeads reached={check.data} />}
    </FormDialog>
  );
}
