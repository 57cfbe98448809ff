import { useChange } from "../api/change";
import { answer, api, named } from "../api/client";
import type { Decision } from "../api/schema";

export const useDecision = (
  name: string,
  first_id: string,
  second_id: string,
  onDone?: (decision: Decision["decision"]) => void,
) =>
  useChange(
    (decision: Decision["decision"]) =>
      answer(
        api.POST("/api/campaigns/{name}/reviews", {
          ...named(name),
          body: { decision, first_id, second_id },
        }),
      ),
    (_, decision) => onDone?.(decision),
  );
