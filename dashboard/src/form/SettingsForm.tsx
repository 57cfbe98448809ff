import { useState } from "react";
import { useChange } from "../api/change";
import { answer, api, named } from "../api/client";
import type { Campaign, CampaignKind } from "../api/schema";
import { Button } from "../ui/Button";
import { Card } from "../ui/Card";
import { Form } from "../ui/fields/Form";
import { toast } from "../ui/Toast";
import { UnsavedChanges } from "../ui/UnsavedChanges";
import { demandSources } from "./creation";
import { RegionField } from "./RegionField";
import { SourceCards } from "./SourceCards";
import { TuningCards } from "./TuningCards";
import { useOwnUploads } from "./uploading";

interface Props {
  stored: Campaign;
  kind: CampaignKind;
  onDiscard: () => void;
}

export function SettingsForm({ stored, kind, onDiscard }: Props) {
  // Only the edited keys are held, so that saving undoes no change made elsewhere meanwhile.
  const [edits, setEdits] = useState<Partial<Campaign>>({});
  const edit = (changes: Partial<Campaign>) => setEdits((before) => ({ ...before, ...changes }));
  const draft = { ...stored, ...edits };
  const isUploading = useOwnUploads();
  const isChanged = JSON.stringify(draft) !== JSON.stringify(stored);
  const save = useChange(
    async () => {
      demandSources(draft.sources);
      await answer(api.PUT("/api/campaigns/{name}", { ...named(stored.name), body: draft }));
      return edits;
    },
    (saved) => {
      // What was typed during the save is still unsaved.
      setEdits((latest) => (latest === saved ? {} : latest));
      toast("Saved. It holds from the next run.");
    },
  );
  function editSources(sources: Campaign["sources"]) {
    // A problem names its source by position, which may now be another's.
    if (sources.length !== draft.sources.length) save.reset();
    edit({ sources });
  }
  const buttons = (
    <>
      <span className="hint">
        {isUploading ? "Waiting for the upload" : isChanged && "Not saved yet"}
      </span>
      {isChanged && <Button onClick={onDiscard}>Discard</Button>}
      <Button type="submit" look="primary" busy={save.isPending || isUploading}>
        Save changes
      </Button>
    </>
  );
  return (
    <div className="narrow">
      <Form error={save.error} onSubmit={() => save.mutate()} buttons={buttons}>
        <SourceCards draft={draft} canAdd={kind === "leads"} onChange={editSources} />
        <Card title="Region">
          <div className="fields">
            <RegionField region={draft.region} onChange={(region) => edit({ region })} />
          </div>
        </Card>
        {kind === "leads" && <TuningCards draft={draft} onChange={edit} />}
      </Form>
      <UnsavedChanges
        exist={isChanged || isUploading}
        save={isUploading ? undefined : save.mutateAsync}
        discard={onDiscard}
      >
        {isUploading
          ? "A file is still uploading, and cannot be saved until it has arrived."
          : "The settings that you changed are not saved. A run uses only saved settings."}
      </UnsavedChanges>
    </div>
  );
}
