import { Split } from "lucide-react";
import type { Merge } from "../../api/schema";
import { sentence } from "../../text/format";
import { Button } from "../../ui/Button";
import { useDecision } from "../decision";

export function SplitButton({ name, merge }: { name: string; merge: Merge }) {
  const decide = useDecision(name, merge.listing_id, merge.other_listing_id);
  if (decide.isSuccess)
    return (
      <span role="status" className="hint">
        Apart from the next run
      </span>
    );
  return (
    <div>
      <Button icon={Split} busy={decide.isPending} onClick={() => decide.mutate("split")}>
        Split
      </Button>
      {decide.error && (
        <p role="alert" className="problem">
          {sentence(decide.error.message)}
        </p>
      )}
    </div>
  );
}
