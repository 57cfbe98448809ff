import { answer, api, named } from "../api/client";
import type { Decision } from "../api/schema";

export const decide = (name: string, body: Decision) =>
  answer(api.POST("/api/campaigns/{name}/reviews", { ...named(name), body }));

export const undoDecision = (name: string, decision_id: string) =>
  answer(
    api.DELETE("/api/campaigns/{name}/decisions/{decision_id}", {
      params: { path: { name, decision_id } },
    }),
  );
