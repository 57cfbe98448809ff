import { Undo2 } from "lucide-react";
import type { Lead } from "../../api/schema";
import { spelled } from "../../text/format";
import { ActionButton } from "../../ui/ActionButton";
import { Card } from "../../ui/Card";
import { undoCorrection } from "../correction";

export function CorrectionCard({ name, lead }: { name: string; lead: Lead }) {
  return (
    <Card title="Your corrections" hint="These fields no longer follow the sources.">
      <ul className="entries">
        {lead.corrected?.map((field) => (
          <li key={field} className="spread">
            <b className="grow">{spelled(field)}</b>
            <ActionButton
              icon={Undo2}
              aria-label={`Undo the correction of ${field}`}
              act={() => undoCorrection(name, lead.lead_id, field)}
            >
              Undo
            </ActionButton>
          </li>
        ))}
      </ul>
    </Card>
  );
}
