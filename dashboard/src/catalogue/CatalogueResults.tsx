import { useCatalogue } from "../api/queries";
import type { Quality } from "../api/schema";
import { Checks } from "../overview/Checks";
import { QualityStat } from "../overview/QualityStat";
import { Trend } from "../overview/Trend";
import { count, counted, percent, sentence } from "../text/format";
import { Bars } from "../ui/Bars";
import { Card } from "../ui/Card";
import { Loaded } from "../ui/Loaded";
import { Stat } from "../ui/Stat";

export function CatalogueResults({ name, quality }: { name: string; quality: Quality }) {
  return (
    <Loaded query={useCatalogue(name)}>
      {({ item_count, completeness, fields, skipped }) => (
        <>
          <div className="stats">
            <Stat label="Items" value={count(item_count)}>
              with {counted(fields.length, "field")}
            </Stat>
            <Stat label="Completeness" value={percent(completeness)}>
              of all fields have a value
            </Stat>
            <Stat label="Skipped" value={count(skipped.reduce((sum, each) => sum + each.count, 0))}>
              in the last run
            </Stat>
            <QualityStat last={quality.history.at(-1)!} checks={quality.checks.length} />
          </div>
          <div className="pair">
            <Card title="Fields" hint="How many items have each.">
              <Bars
                full={item_count}
                bars={fields.map((field) => ({ label: field.name, value: field.filled }))}
              />
            </Card>
            <div className="stack">
              <Trend history={quality.history} />
              <Card title="Why items were skipped">
                {skipped.length ? (
                  <Bars
                    tone="warn"
                    bars={skipped.map((each) => ({
                      label: sentence(each.name),
                      value: each.count,
                    }))}
                  />
                ) : (
                  <p className="muted">None were.</p>
                )}
              </Card>
              <Checks checks={quality.checks} />
            </div>
          </div>
        </>
      )}
    </Loaded>
  );
}
