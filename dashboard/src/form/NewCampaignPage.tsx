import { FileUp, Globe, LayoutTemplate, Play, Search } from "lucide-react";
import { useState } from "react";
import { useLocation } from "wouter";
import { useChange } from "../api/change";
import { answer, api, named } from "../api/client";
import { useSuggestedName } from "../api/queries";
import { Button } from "../ui/Button";
import { Card } from "../ui/Card";
import { Choices, type Choice } from "../ui/fields/Choices";
import { Form } from "../ui/fields/Form";
import { GroupProblem } from "../ui/fields/GroupProblem";
import { TextField } from "../ui/fields/TextField";
import { PageHeader } from "../ui/PageHeader";
import { useSettled } from "../ui/settled";
import { toast } from "../ui/Toast";
import { setGuard } from "../ui/unsaved";
import { UnsavedChanges } from "../ui/UnsavedChanges";
import { useUrlState } from "../ui/urlState";
import {
  createCampaign,
  namingWords,
  NO_STARTS,
  type Basics,
  type Starts,
  type Way,
} from "./creation";
import { FileFields } from "./FileFields";
import { RecipeFields } from "./RecipeFields";
import { RegionField } from "./RegionField";
import { ScheduleFields } from "./ScheduleFields";
import { SearchFields } from "./SearchFields";
import { TemplateFields } from "./TemplateFields";
import { useOwnUploads } from "./uploading";

const WAYS: Record<Way, Choice> = {
  file: {
    title: "Upload a file",
    description: "A list of businesses that you have.",
    icon: FileUp,
  },
  search: { title: "Search", description: "A trade in a place, from open data.", icon: Search },
  template: {
    title: "Template",
    description: "Ready-made, and needs only a place.",
    icon: LayoutTemplate,
  },
  recipe: { title: "Recipe", description: "A directory or a catalogue on the web.", icon: Globe },
};

export function NewCampaignPage() {
  const url = useUrlState();
  const [, navigate] = useLocation();
  const way = url.choice("from", WAYS) ?? "file";
  const [starts, setStarts] = useState(NO_STARTS);
  const [basics, setBasics] = useState<Basics>({ name: "" });
  const start = (changes: Partial<Starts>) => setStarts((before) => ({ ...before, ...changes }));
  const suggestion = useSuggestedName(useSettled(namingWords(way, starts))).data;
  const isUploading = useOwnUploads();
  const isBegun = JSON.stringify(starts) !== JSON.stringify(NO_STARTS);

  const create = useChange(
    async (runsNow: boolean) => {
      const { name } = await createCampaign(way, starts, basics);
      // The campaign is saved by now, so a refused start must not leave the user on this form.
      if (runsNow) await answer(api.POST("/api/campaigns/{name}/start", named(name))).catch(toast);
      return name;
    },
    (name) => {
      setGuard(null);
      navigate(`/campaigns/${name}`);
    },
  );
  const isBusy = create.isPending || isUploading;
  const buttons = (
    <>
      {isUploading && <span className="hint">Waiting for the upload</span>}
      <Button busy={isBusy} onClick={() => create.mutate(false)}>
        Save for later
      </Button>
      <Button type="submit" look="primary" icon={Play} busy={isBusy}>
        Create and start
      </Button>
    </>
  );

  return (
    <div className="stack narrow">
      <PageHeader title="New campaign">Where do the businesses come from?</PageHeader>
      <Choices
        label="Source"
        choices={WAYS}
        value={way}
        onChange={(from) => {
          create.reset();
          url.filter({ from });
        }}
      />
      <Form error={create.error} onSubmit={() => create.mutate(true)} buttons={buttons}>
        <Card title={WAYS[way].title}>
          {way === "file" && (
            <FileFields
              path="sources.0"
              source={starts.file}
              region={basics.region}
              onChange={(file) => {
                create.reset();
                start({ file });
              }}
            />
          )}
          {way === "search" && (
            <SearchFields
              path="sources.0"
              source={starts.search}
              region={basics.region}
              onChange={(search) => start({ search })}
            />
          )}
          {way === "template" && (
            <TemplateFields
              chosen={starts.template}
              region={basics.region}
              onChange={(template) => start({ template })}
            />
          )}
          {way === "recipe" && (
            <RecipeFields
              path="sources.0"
              source={starts.recipe}
              onChange={(recipe) => start({ recipe })}
            />
          )}
          <GroupProblem name="sources.0" />
        </Card>
        <Card title="Campaign">
          <div className="fields">
            <TextField
              label="Name"
              name="name"
              hint="Lower-case letters, digits, - and _."
              placeholder={suggestion}
              value={basics.name}
              onChange={(name) => setBasics({ ...basics, name })}
            />
            <RegionField
              region={basics.region}
              onChange={(region) => setBasics({ ...basics, region })}
            />
          </div>
          <ScheduleFields
            prefix="schedule."
            schedule={basics.schedule ?? null}
            onChange={(schedule) => setBasics({ ...basics, schedule })}
          />
        </Card>
      </Form>
      <UnsavedChanges exist={isBegun || isUploading}>
        This campaign has not been created yet.
      </UnsavedChanges>
    </div>
  );
}
