import { hasStatus } from "../api/client";
import { useCampaign } from "../api/queries";
import { NotFound } from "../shell/NotFound";
import { Loaded } from "../ui/Loaded";
import { CampaignView } from "./CampaignView";

export function CampaignPage({ name, tab = "" }: { name: string; tab?: string }) {
  const campaign = useCampaign(name);
  if (hasStatus(campaign.error, 404) || hasStatus(campaign.error, 422)) return <NotFound />;
  return <Loaded query={campaign}>{(stored) => <CampaignView stored={stored} tab={tab} />}</Loaded>;
}
