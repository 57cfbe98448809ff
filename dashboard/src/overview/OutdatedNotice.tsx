import { answer, api, named } from "../api/client";
import type { CampaignSummary } from "../api/schema";
import { isActive } from "../text/words";
import { ActionButton } from "../ui/ActionButton";
import { Notice } from "../ui/Notice";

/** A run that is going is not nagged about: it is rebuilding the inputs, and then the leads. */
export const isOutdated = ({ outdated, status }: CampaignSummary) =>
  !!outdated && !isActive(status);

export function OutdatedNotice({ campaign }: { campaign: CampaignSummary }) {
  const { name, status, run, outdated } = campaign;
  if (!outdated || !isOutdated(campaign)) return null;
  const isHeld = run?.status === status && (status === "paused" || status === "interrupted");
  const path = `/api/campaigns/{name}/${isHeld ? "resume" : "start"}` as const;
  const action = (
    <ActionButton act={() => answer(api.POST(path, named(name)))}>Update the leads</ActionButton>
  );
  return (
    <Notice tone="warn" action={action}>
      <b>These leads are older than their inputs.</b> They do not yet reflect the latest{" "}
      <code>{outdated.inputs.join(", ")}</code>. Update them here, or in Dagster materialize{" "}
      <code>{outdated.assets.join(", ")}</code> and everything downstream.
    </Notice>
  );
}
