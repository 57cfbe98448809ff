import { Pencil, ShieldBan } from "lucide-react";
import { useState } from "react";
import { useEvidence } from "../api/queries";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Loaded } from "../ui/Loaded";
import { CorrectDialog } from "./CorrectDialog";
import { CorrectionCard } from "./evidence/CorrectionCard";
import { EmailCard } from "./evidence/EmailCard";
import { ListingCard } from "./evidence/ListingCard";
import { PageCard } from "./evidence/PageCard";
import { PeopleCard } from "./evidence/PeopleCard";
import { PhoneCard } from "./evidence/PhoneCard";
import { ScoreCard } from "./evidence/ScoreCard";
import { SiteCard } from "./evidence/SiteCard";
import { LeadFacts } from "./LeadFacts";
import { LeadFlags } from "./LeadFlags";
import { Score } from "./Score";
import { SuppressDialog } from "./SuppressDialog";

interface Props {
  name: string;
  leadId: string;
  onClose: () => void;
}

export function EvidenceDrawer({ name, leadId, onClose }: Props) {
  const query = useEvidence(name, leadId);
  const [isSuppressing, setSuppressing] = useState(false);
  const [isCorrecting, setCorrecting] = useState(false);
  return (
    <Dialog drawer title={query.data?.lead.name ?? "Lead"} onClose={onClose}>
      <Loaded query={query}>
        {(evidence) => {
          const { lead } = evidence;
          return (
            <>
              <div className="spread">
                <div>
                  <Score lead={lead} />
                  <LeadFlags lead={lead} />
                </div>
                <div className="row">
                  {!lead.suppressed && (
                    <Button icon={Pencil} onClick={() => setCorrecting(true)}>
                      Correct…
                    </Button>
                  )}
                  {(lead.email || lead.phone) && (
                    <Button icon={ShieldBan} onClick={() => setSuppressing(true)}>
                      Suppress…
                    </Button>
                  )}
                </div>
              </div>
              <LeadFacts lead={lead} />
              {lead.corrected && <CorrectionCard name={name} lead={lead} />}
              {evidence.people.length > 0 && <PeopleCard people={evidence.people} />}
              <SiteCard lead={lead} />
              {evidence.emails.length > 0 && <EmailCard name={name} evidence={evidence} />}
              {evidence.phones.length > 0 && <PhoneCard phones={evidence.phones} />}
              <PageCard evidence={evidence} />
              <ListingCard name={name} evidence={evidence} />
              <ScoreCard evidence={evidence} />
              {isSuppressing && (
                <SuppressDialog name={name} lead={lead} onClose={() => setSuppressing(false)} />
              )}
              {isCorrecting && (
                <CorrectDialog name={name} lead={lead} onClose={() => setCorrecting(false)} />
              )}
            </>
          );
        }}
      </Loaded>
    </Dialog>
  );
}
