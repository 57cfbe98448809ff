import { useTrades } from "../api/queries";
import type { SearchSource } from "../api/schema";
import { Check } from "../ui/fields/Check";
import { ListField } from "../ui/fields/ListField";
import { NumberField } from "../ui/fields/NumberField";
import { SelectField } from "../ui/fields/SelectField";

const SERVICES = { overture: "Overture Maps", osm: "OpenStreetMap", google: "Google Places" };

interface Props {
  path: string;
  source: SearchSource;
  onChange: (source: SearchSource) => void;
}

export function SearchFields({ path, source, onChange }: Props) {
  const trades = useTrades().data?.map((trade) => trade.label);
  const set = (changes: Partial<SearchSource>) => onChange({ ...source, ...changes });
  return (
    <>
      <div className="fields">
        <ListField
          label="Find"
          name={`${path}.find`}
          noun="trade"
          placeholder="dentist"
          suggestions={trades}
          initial={source.find}
          onChange={(find) => set({ find })}
        />
        <ListField
          label="In"
          name={`${path}.in`}
          noun="place"
          placeholder="Austin, TX"
          hint={source.bbox && `Also in the box ${source.bbox.join(", ")}.`}
          initial={source.in ?? []}
          onChange={(places) => set({ in: places })}
        />
      </div>
      <div className="fields">
        <SelectField
          label="Data source"
          name={`${path}.source`}
          options={SERVICES}
          value={source.source ?? "overture"}
          onChange={(service) => set({ source: service })}
        />
        <NumberField
          label="Radius in km"
          name={`${path}.radius_km`}
          placeholder="By the place's size"
          initial={source.radius_km}
          onChange={(radius_km) => set({ radius_km })}
        />
        <NumberField
          label="Target"
          name={`${path}.target`}
          placeholder="None"
          hint="Widen the area until this many are found."
          initial={source.target}
          onChange={(target) => set({ target })}
        />
      </div>
      {source.source === "google" && (
        <Check
          label="I have read Google's terms, and they allow my use"
          hint="They restrict storing its results. Requests are billed to the key in SCRAPE_ASSETS_GOOGLE_PLACES_KEY."
          checked={source.accept_google_terms}
          onChange={(accept_google_terms) => set({ accept_google_terms })}
        />
      )}
    </>
  );
}
