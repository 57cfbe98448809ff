import { CopyCheck } from "lucide-react";
import { useReviews } from "../api/queries";
import type { CampaignDetail } from "../api/schema";
import { Empty } from "../ui/Empty";
import { Loaded } from "../ui/Loaded";
import { Pager } from "../ui/Pager";
import { useUrlState } from "../ui/urlState";
import { DecisionsCard } from "./DecisionsCard";
import { EvidenceDrawer } from "./EvidenceDrawer";
import { ReviewCard } from "./ReviewCard";

export function ReviewTab({ campaign: { name } }: { campaign: CampaignDetail }) {
  const url = useUrlState();
  const opened = url.get("lead");
  return (
    <>
      <Loaded query={useReviews(name, url.paging)}>
        {({ items, total }) =>
          total ? (
            <>
              <p className="muted">
                These pairs were too doubtful to merge. Your decision shows at once, and lasts.
              </p>
              {items.map((review) => (
                <ReviewCard
                  key={`${review.lead.lead_id} ${review.other_lead.lead_id}`}
                  name={name}
                  review={review}
                />
              ))}
              <Pager total={total} noun="pair" />
            </>
          ) : (
            <Empty icon={CopyCheck} title="Nothing to review">
              Clear duplicates are merged for you. Doubtful pairs wait here for your decision.
            </Empty>
          )
        }
      </Loaded>
      <DecisionsCard name={name} />
      {opened && (
        <EvidenceDrawer name={name} leadId={opened} onClose={() => url.set({ lead: null })} />
      )}
    </>
  );
}
