import { useProgress } from "../api/progress";
import { Filter } from "../ui/Filter";
import { useUrlState } from "../ui/urlState";

export function CampaignFilter() {
  const names = useProgress().data?.campaigns.map(({ name }) => name) ?? [];
  // A link may name a campaign that has since been deleted.
  const chosen = useUrlState().get("campaign");
  const options = Object.fromEntries(
    (chosen ? [...names, chosen] : names).map((name) => [name, name]),
  );
  return <Filter param="campaign" label="Campaign" any="All campaigns" options={options} />;
}
