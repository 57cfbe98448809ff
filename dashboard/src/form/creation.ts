import { answer, api, ApiError, hasStatus } from "../api/client";
import { suggestName } from "../api/queries";
import type { Campaign, FileSource, RecipeSource, SearchSource } from "../api/schema";
import { fileName, joined } from "../text/format";

/** What the user has entered for each way of starting, so that switching loses nothing. */
export interface Starts {
  file: FileSource | null;
  search: SearchSource;
  template: { key?: string; in: string[] };
  recipe: RecipeSource;
}
export type Way = keyof Starts;
export type Basics = Pick<Campaign, "name" | "region" | "schedule">;

export const NO_STARTS: Starts = {
  file: null,
  search: { find: [], in: [] },
  template: { in: [] },
  recipe: { recipe: "" },
};

/** What a name is made of, if the user gives none. */
export function namingWords(way: Way, { file, search, template, recipe }: Starts) {
  const words = {
    file: [file && fileName(file.file).replace(/\..*/, "")],
    search: [search.find[0], search.in?.[0]],
    template: [template.key, template.in[0]],
    recipe: [recipe.base_url?.replace(/^\w+:\/\/(www\.)?/, "") ?? recipe.recipe],
  };
  return joined(words[way], " ").slice(0, 200);
}

type Demand = [given: unknown, field: string, message: string];
const ENTER_A_PLACE = "Enter a place, such as Austin, TX.";

/** Throws for the fields that are blank, with an example of what to enter. */
function demand(...checks: Demand[]) {
  const blank = checks
    .filter(([given]) => !given)
    .map(([, field, message]) => ({ field, message }));
  if (blank[0]) throw new ApiError(0, blank[0].message, blank);
}

function demandsOf(source: Campaign["sources"][number], index: number): Demand[] {
  const path = `sources.${index}`;
  if ("recipe" in source) return [[source.recipe, `${path}.recipe`, "Choose a recipe."]];
  if ("file" in source) return [[source.file, `${path}.file`, "Choose a file."]];
  return [
    [source.find.length, `${path}.find`, "Enter a trade, such as dentist."],
    [source.in?.length || source.bbox, `${path}.in`, ENTER_A_PLACE],
  ];
}

export const demandSources = (sources: Campaign["sources"]) =>
  demand(...sources.flatMap(demandsOf));

function send(way: Way, { file, search, template, recipe }: Starts, basics: Basics) {
  function create(source: Campaign["sources"][number]) {
    demandSources([source]);
    return api.POST("/api/campaigns", { body: { ...basics, sources: [source] } });
  }
  switch (way) {
    case "file":
      return create(file ?? { file: "" });
    case "search":
      return create(search);
    case "recipe":
      return create(recipe);
    case "template":
      demand(
        [template.key, "template", "Choose a template."],
        [template.in.length, "sources.0.in", ENTER_A_PLACE],
      );
      return api.POST("/api/templates/{key}/campaigns", {
        params: { path: { key: template.key! } },
        body: { ...basics, in: template.in },
      });
  }
}

export async function createCampaign(way: Way, starts: Starts, basics: Basics) {
  const name = basics.name || (await suggestName(namingWords(way, starts)));
  return answer(send(way, starts, { ...basics, name })).catch((error: Error) => {
    if (!hasStatus(error, 409)) throw error;
    throw new ApiError(409, error.message, [{ field: "name", message: error.message }]);
  });
}
