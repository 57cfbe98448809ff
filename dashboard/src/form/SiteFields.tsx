import { useRecipes } from "../api/queries";
import type { RecipeSource } from "../api/schema";
import { NumberField } from "../ui/fields/NumberField";
import { TextField } from "../ui/fields/TextField";

interface Props {
  path: string;
  source: RecipeSource;
  onChange: (source: RecipeSource) => void;
}

/** Where a recipe harvests, and how much. */
export function SiteFields({ path, source, onChange }: Props) {
  const ownSite = useRecipes().data?.find(({ name }) => name === source.recipe)?.base_url;
  return (
    <div className="fields">
      <TextField
        label="Site"
        name={`${path}.base_url`}
        placeholder={ownSite ?? "https://members.example.org"}
        hint={ownSite && "Leave it empty for the recipe's own."}
        value={source.base_url}
        onChange={(site) => onChange({ ...source, base_url: site || null })}
      />
      <NumberField
        label="Most items"
        name={`${path}.limit`}
        placeholder="All"
        initial={source.limit}
        onChange={(limit) => onChange({ ...source, limit })}
      />
    </div>
  );
}
