import { Layers, Plus } from "lucide-react";
import { Link } from "wouter";
import { useCampaigns } from "../api/queries";
import { Empty } from "../ui/Empty";
import { Loaded } from "../ui/Loaded";
import { PageHeader } from "../ui/PageHeader";
import { CampaignRow } from "./CampaignRow";

export function CampaignsPage() {
  const campaigns = useCampaigns();
  const create = (
    <Link href="/new" className="button primary">
      <Plus />
      New campaign
    </Link>
  );
  return (
    <>
      <PageHeader title="Campaigns" actions={!!campaigns.data?.length && create}>
        Each one turns listings into checked leads, once or on a schedule.
      </PageHeader>
      <Loaded query={campaigns}>
        {(all) =>
          all.length ? (
            <ul className="campaigns" aria-label="Campaigns">
              {all.map((campaign) => (
                <CampaignRow key={campaign.name} stored={campaign} />
              ))}
            </ul>
          ) : (
            <Empty icon={Layers} title="No campaigns yet" action={create}>
              Upload a list of businesses, or search for a trade in a town. You get their emails and
              phones, each with the page it came from.
            </Empty>
          )
        }
      </Loaded>
    </>
  );
}
