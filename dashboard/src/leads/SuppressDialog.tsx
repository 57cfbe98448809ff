import { useState } from "react";
import { useChange } from "../api/change";
import { answer, api, ApiError } from "../api/client";
import { useReachedLeads } from "../api/queries";
import type { Lead } from "../api/schema";
import { ReachedLeads } from "../system/ReachedLeads";
import { Check } from "../ui/fields/Check";
import { FormDialog } from "../ui/FormDialog";

interface Props {
  name: string;
  lead: Lead;
  onClose: () => void;
}

export function SuppressDialog({ name, lead, onClose }: Props) {
  const contacts = [lead.email, lead.phone].filter((contact) => contact !== null);
  const [chosen, setChosen] = useState(contacts);
  const [bounced, setBounced] = useState(false);
  const [campaign, setCampaign] = useState<string | null>(null);
  const body = { values: bounced ? contacts.slice(0, 1) : chosen, bounced, campaign };
  const reached = useReachedLeads(body);
  const suppress = useChange(async () => {
    if (!body.values.length) throw new ApiError(0, "Choose what to suppress.");
    return answer(api.POST("/api/suppressions", { body }));
  }, onClose);
  return (
    <FormDialog
      title="Suppress this lead?"
      submit={bounced ? "Mark as bounced" : "Suppress"}
      look="danger"
      change={suppress}
      waits={reached.isLoading}
      onClose={onClose}
    >
      <p>No business with one of these contacts is exported again, under any address.</p>
      {!bounced &&
        contacts.map((contact) => (
          <Check
            key={contact}
            label={contact}
            checked={chosen.includes(contact)}
            onChange={(checked) =>
              setChosen(checked ? [...chosen, contact] : chosen.filter((each) => each !== contact))
            }
          />
        ))}
      {reached.data && <ReachedLeads reached={reached.data} besides={`${name} ${lead.lead_id}`} />}
      <fieldset>
        <legend>Instead</legend>
        {lead.email && (
          <Check
            label="Its address only bounced"
            hint="The lead stays, with its next best address."
            checked={bounced}
            onChange={setBounced}
          />
        )}
        <Check
          label="For this campaign alone"
          checked={campaign !== null}
          onChange={(checked) => setCampaign(checked ? name : null)}
        />
      </fieldset>
    </FormDialog>
  );
}
