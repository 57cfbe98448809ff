import { Package } from "lucide-react";
import { useCatalogue } from "../api/queries";
import type { CampaignDetail, CatalogueField, CatalogueItem } from "../api/schema";
import { count, spelled } from "../text/format";
import { describeValue } from "../text/values";
import { Empty } from "../ui/Empty";
import { Loaded } from "../ui/Loaded";
import { Table, type Column } from "../ui/Table";
import { WebLink } from "../ui/WebLink";

const MAX_CHARS = 200;

function columnsFor(fields: CatalogueField[]): Column<CatalogueItem>[] {
  const columns = fields.map(({ name }) => ({
    header: spelled(name),
    cell: ({ data }: CatalogueItem) => (
      <p className="clipped">{describeValue(data[name]).slice(0, MAX_CHARS)}</p>
    ),
  }));
  return [
    { header: "Source", kind: "tight", cell: ({ url }) => <WebLink url={url}>Page</WebLink> },
    ...columns,
  ];
}

export function ItemsTab({ campaign }: { campaign: CampaignDetail }) {
  return (
    <Loaded query={useCatalogue(campaign.name)}>
      {({ item_count, fields, sample }) =>
        item_count ? (
          <>
            <Table scrolls label="Items" columns={columnsFor(fields)} rows={sample} />
            <p className="muted">
              {sample.length} of {count(item_count)}. An export has every item in full.
            </p>
          </>
        ) : (
          <Empty icon={Package} title="No items yet">
            They show here when a run has found some.
          </Empty>
        )
      }
    </Loaded>
  );
}
