import { Check } from "lucide-react";

const STEPS = {
  Listings: ["raw_listings"],
  Crawl: ["contact_pages"],
  Extract: ["extracted_emails", "extracted_phones"],
  Validate: ["validated_leads"],
  Merge: ["deduplicated_leads"],
  Export: ["lead_exports"],
  Quality: ["quality_marts"],
};

export function Steps({ stage }: { stage: string | null }) {
  const current = Object.values(STEPS).findIndex((assets) => assets.includes(stage ?? ""));
  return (
    <ol className="steps">
      {Object.keys(STEPS).map((step, index) => (
        <li
          key={step}
          className={index < current ? "done" : undefined}
          aria-current={index === current ? "step" : undefined}
        >
          <span className="step-mark">{index < current ? <Check /> : index + 1}</span>
          <span className="step-name">{step}</span>
        </li>
      ))}
    </ol>
  );
}
