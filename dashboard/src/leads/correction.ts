import { answer, api } from "../api/client";

export const correct = (name: string, lead_id: string, body: Record<string, string>) =>
  answer(
    api.PATCH("/api/campaigns/{name}/leads/{lead_id}", {
      params: { path: { name, lead_id } },
      body,
    }),
  );

export const undoCorrection = (name: string, lead_id: string, field: string) =>
  answer(
    api.DELETE("/api/campaigns/{name}/leads/{lead_id}/corrections/{field}", {
      params: { path: { name, lead_id, field } },
    }),
  );
