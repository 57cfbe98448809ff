import type { PersonEvidence } from "../../api/schema";
import { joined } from "../../text/format";
import { Card } from "../../ui/Card";
import { WebLink } from "../../ui/WebLink";
import { Snippet } from "./Snippet";

export function PeopleCard({ people }: { people: PersonEvidence[] }) {
  return (
    <Card title="People">
      <ul className="entries">
        {people.map(({ name, title, is_leader, email, phone, source_url, snippet }, index) => (
          <li key={index}>
            <b>{name}</b>
            <p>{joined([title, email, phone])}</p>
            {snippet && <Snippet text={snippet} marked={name} />}
            <p className="hint">
              {is_leader && "Runs the business · "}
              {source_url ? <WebLink url={source_url} /> : "From your file"}
            </p>
          </li>
        ))}
      </ul>
    </Card>
  );
}
