import { Plus, X } from "lucide-react";
import { useState } from "react";
import type { Campaign } from "../api/schema";
import { Button } from "../ui/Button";
import { Card } from "../ui/Card";
import { GroupProblem } from "../ui/fields/GroupProblem";
import { SourceFields, type Source } from "./SourceFields";
import { useIsUploading } from "./uploading";

const BLANKS: Record<string, Source> = {
  file: { file: "" },
  search: { find: [], in: [] },
  directory: { recipe: "schema-org-directory" },
};

interface Props {
  draft: Campaign;
  canAdd: boolean;
  onChange: (sources: Source[]) => void;
}

export function SourceCards({ draft: { sources, region }, canAdd, onChange }: Props) {
  // Fields keep their own text, so a removal must not hand one source's fields to the next.
  const [removals, setRemovals] = useState(0);
  const isUploading = useIsUploading();
  const hasSeveral = sources.length > 1;
  function remove(index: number) {
    setRemovals(removals + 1);
    onChange(sources.toSpliced(index, 1));
  }
  return (
    <>
      {sources.map((source, index) => (
        <Card
          key={`${removals} ${index}`}
          title={hasSeveral ? `Source ${index + 1}` : "Source"}
          action={
            hasSeveral && (
              <Button
                icon={X}
                aria-label={`Remove source ${index + 1}`}
                // An upload goes to its source by position.
                disabled={isUploading}
                onClick={() => remove(index)}
              />
            )
          }
        >
          <SourceFields
            path={`sources.${index}`}
            source={source}
            region={region}
            onChange={(changed) => onChange(sources.with(index, changed))}
          />
          <GroupProblem name={`sources.${index}`} />
        </Card>
      ))}
      {canAdd && (
        <div className="row">
          {Object.entries(BLANKS).map(([noun, blank]) => (
            <Button key={noun} icon={Plus} onClick={() => onChange([...sources, blank])}>
              Add a {noun}
            </Button>
          ))}
        </div>
      )}
      {removals > 0 && (
        <p className="hint">
          A removed source's listings stay, marked as no longer listed, until a run is started with
          the option Replace.
        </p>
      )}
    </>
  );
}
