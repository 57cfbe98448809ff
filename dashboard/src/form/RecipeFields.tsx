import { useRecipes } from "../api/queries";
import type { RecipeSource } from "../api/schema";
import { Choices } from "../ui/fields/Choices";
import { Loaded } from "../ui/Loaded";
import { SiteFields } from "./SiteFields";

const GIVES = { directory: "Gives leads.", catalogue: "Gives items, not leads." };

interface Props {
  path: string;
  source: RecipeSource;
  onChange: (source: RecipeSource) => void;
}

export function RecipeFields({ path, source, onChange }: Props) {
  return (
    <>
      <Loaded query={useRecipes()}>
        {(recipes) => (
          <Choices
            label="Recipe"
            name={`${path}.recipe`}
            choices={Object.fromEntries(
              recipes.map(({ name, description, kind }) => [
                name,
                { title: name, description: `${description} ${GIVES[kind]}` },
              ]),
            )}
            value={source.recipe}
            onChange={(recipe) => onChange({ ...source, recipe })}
          />
        )}
      </Loaded>
      <SiteFields path={path} source={source} onChange={onChange} />
    </>
  );
}
