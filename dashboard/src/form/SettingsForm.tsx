import { useState } from "react";
import { useChange } from "../api/change";
import { answer, api, named } from "../api/client";
import type { Campaign, CampaignKind } from "../api/schema";
import { Button } from "../ui/Button";
import { Card } from "../ui/Card";
import { Form } from "../ui/fields/Form";
import { toast } from "../ui/Toast";
import { demandSources } from "./creation";
import { RegionField } from "./RegionField";
import { SourceCards } from "./SourceCards";
import { TuningCards } from "./TuningCards";

export function SettingsForm({ stored, kind }: { stored: Campaign; kind: CampaignKind }) {
  // Only the edited keys are held, so that saving undoes no change made elsewhere meanwhile.
  const [edits, setEdits] = useState<Partial<Campaign>>({});
  const edit = (changes: Partial<Campaign>) => setEdits((before) => ({ ...before, ...changes }));
  const draft = { ...stored, ...edits };
  const save = useChange(
    async () => {
      demandSources(draft.sources);
      return answer(api.PUT("/api/campaigns/{name}", { ...named(stored.name), body: draft }));
    },
    () => toast("Saved. It holds from the next run."),
  );
  function editSources(sources: Campaign["sources"]) {
    // A problem names its source by position, which may now be another's.
    if (sources.length !== draft.sources.length) save.reset();
    edit({ sources });
  }
  const button = (
    <Button type="submit" look="primary" busy={save.isPending}>
      Save changes
    </Button>
  );
  return (
    <div className="narrow">
      <Form error={save.error} onSubmit={() => save.mutate()} buttons={button}>
        <SourceCards draft={draft} canAdd={kind === "leads"} onChange={editSources} />
        <Card title="Region">
          <div className="fields">
            <RegionField region={draft.region} onChange={(region) => edit({ region })} />
          </div>
        </Card>
        {kind === "leads" && <TuningCards draft={draft} onChange={edit} />}
      </Form>
    </div>
  );
}
