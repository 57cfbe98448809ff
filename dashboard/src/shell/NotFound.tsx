import { Compass } from "lucide-react";
import { Link } from "wouter";
import { Empty } from "../ui/Empty";

export function NotFound() {
  return (
    <Empty
      icon={Compass}
      title="There is nothing at this address"
      action={
        <Link href="/" className="button">
          Go to the campaigns
        </Link>
      }
    >
      <title>Not found · scrape-assets</title>
      The link may be mistyped, or its campaign deleted.
    </Empty>
  );
}
