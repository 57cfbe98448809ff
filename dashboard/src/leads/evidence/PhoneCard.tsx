import type { PhoneEvidence } from "../../api/schema";
import { percent, spelled } from "../../text/format";
import { Card } from "../../ui/Card";
import { WebLink } from "../../ui/WebLink";

export function PhoneCard({ phones }: { phones: PhoneEvidence[] }) {
  return (
    <Card title="Phones on the site">
      <ul className="entries">
        {phones.map(({ phone, kind, confidence, source_url }) => (
          <li key={phone}>
            <b>{phone}</b>
            <p className="hint">
              {spelled(kind)} · {percent(confidence)} confidence · <WebLink url={source_url} />
            </p>
          </li>
        ))}
      </ul>
    </Card>
  );
}
