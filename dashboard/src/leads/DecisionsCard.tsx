import { Undo2 } from "lucide-react";
import { useDecisions } from "../api/queries";
import { ActionButton } from "../ui/ActionButton";
import { Card } from "../ui/Card";
import { When } from "../ui/When";
import { undoDecision } from "./decision";

export function DecisionsCard({ name }: { name: string }) {
  const decisions = useDecisions(name).data;
  if (!decisions?.length) return null;
  return (
    <Card title="Your decisions" hint="One made during a run shows when that run ends.">
      <ul className="entries">
        {decisions.map(({ decision_id, decision, names, decided_at }) => (
          <li key={decision_id} className="spread">
            <div className="grow">
              <b>{names.join(" · ") || "Unnamed"}</b>
              <p className="hint">
                {decision === "merge" ? "Merged" : "Kept apart"} <When at={decided_at} />
              </p>
            </div>
            <ActionButton icon={Undo2} act={() => undoDecision(name, decision_id)}>
              Undo
            </ActionButton>
          </li>
        ))}
      </ul>
    </Card>
  );
}
