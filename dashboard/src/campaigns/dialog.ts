import type { CampaignSummary } from "../api/schema";

export interface CampaignDialogProps {
  campaign: CampaignSummary;
  onClose: () => void;
}
