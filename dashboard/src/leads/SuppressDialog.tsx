import { useState } from "react";
import { useChange } from "../api/change";
import { answer, api, ApiError } from "../api/client";
import type { Lead } from "../api/schema";
import { Check } from "../ui/fields/Check";
import { FormDialog } from "../ui/FormDialog";

export function SuppressDialog({ lead, onClose }: { lead: Lead; onClose: () => void }) {
  const contacts = [lead.email, lead.phone].filter((contact) => contact !== null);
  const [values, setValues] = useState(contacts);
  const suppress = useChange(async () => {
    if (!values.length) throw new ApiError(0, "Choose what to suppress.");
    return answer(api.POST("/api/suppressions", { body: { values } }));
  }, onClose);
  return (
    <FormDialog
      title="Suppress this lead?"
      submit="Suppress"
      look="danger"
      change={suppress}
      onClose={onClose}
    >
      <p>No lead with one of these contacts is exported again, from any campaign.</p>
      {contacts.map((contact) => (
        <Check
          key={contact}
          label={contact}
          checked={values.includes(contact)}
          onChange={(checked) =>
            setValues(checked ? [...values, contact] : values.filter((each) => each !== contact))
          }
        />
      ))}
    </FormDialog>
  );
}
