import { useState } from "react";
import { useTrades } from "../api/queries";
import type { SearchSource } from "../api/schema";
import { Check } from "../ui/fields/Check";
import { ListField } from "../ui/fields/ListField";
import { NumberField } from "../ui/fields/NumberField";
import { SelectField } from "../ui/fields/SelectField";
import { TextField } from "../ui/fields/TextField";
import { PlacesField } from "./PlacesField";

const SERVICES = { overture: "Overture Maps", osm: "OpenStreetMap", google: "Google Places" };
const GEOCODERS = { gazetteer: "Built-in list", nominatim: "Nominatim (online)" };
const NO_PLACES: string[] = [];

interface Props {
  path: string;
  source: SearchSource;
  region: string | null | undefined;
  onChange: (source: SearchSource) => void;
}

/** The server counts the edges, and says what is wrong with them. */
const edgesOf = (text: string) =>
  (text.match(/[^\s,]+/g)?.map(Number) ?? null) as SearchSource["bbox"];

export function SearchFields({ path, source, region, onChange }: Props) {
  const trades = useTrades().data?.map((trade) => trade.label);
  const [box, setBox] = useState(source.bbox?.join(", ") ?? "");
  const [hadBox] = useState(!!source.bbox);
  const set = (changes: Partial<SearchSource>) => onChange({ ...source, ...changes });
  const service = source.source ?? "overture";
  return (
    <>
      <div className="fields">
        <ListField
          label="Find"
          name={`${path}.find`}
          noun="trade"
          placeholder="dentist"
          hint="A trade from the list, or any other, such as machine shop."
          suggestions={trades}
          // A template or a campaign's file may give a trade's key, which means the same.
          initial={source.find.map((trade) => trade.replaceAll("_", " "))}
          onChange={(find) => set({ find })}
        />
        <PlacesField
          name={`${path}.in`}
          places={source.in ?? NO_PLACES}
          region={region}
          radius={source.radius_km}
          byNominatim={source.geocoder === "nominatim"}
          onChange={(places) => set({ in: places })}
        />
      </div>
      <div className="fields">
        <SelectField
          label="Data source"
          name={`${path}.source`}
          options={SERVICES}
          value={service}
          onChange={(chosen) => set({ source: chosen })}
        />
        <NumberField
          label="Radius in km"
          name={`${path}.radius_km`}
          placeholder="By the town's size"
          initial={source.radius_km}
          onChange={(radius_km) => set({ radius_km })}
        />
        <NumberField
          label="Target"
          name={`${path}.target`}
          placeholder="None"
          hint="Widen around towns until this many are found."
          initial={source.target}
          onChange={(target) => set({ target })}
        />
      </div>
      {service === "google" && (
        <>
          <Check
            label="I have read Google's terms, and they allow my use"
            hint="They restrict storing its results. Requests are billed to the key in SCRAPE_ASSETS_GOOGLE_PLACES_KEY."
            checked={source.accept_google_terms}
            onChange={(accept_google_terms) => set({ accept_google_terms })}
          />
          <Check
            label="Get review texts"
            hint="Each request then costs more."
            checked={source.reviews}
            onChange={(reviews) => set({ reviews })}
          />
        </>
      )}
      <details open={hadBox}>
        <summary>More search options</summary>
        <div className="fields">
          <TextField
            label="Box"
            name={`${path}.bbox`}
            placeholder="None"
            hint="West, south, east and north, in degrees."
            value={box}
            onChange={(text) => {
              setBox(text);
              set({ bbox: edgesOf(text) });
            }}
          />
          <NumberField
            label="Widen up to (km)"
            name={`${path}.max_radius_km`}
            placeholder="100"
            initial={source.max_radius_km}
            onChange={(max_radius_km) => set({ max_radius_km })}
          />
          <SelectField
            label="Find places with"
            name={`${path}.geocoder`}
            options={GEOCODERS}
            value={source.geocoder ?? "gazetteer"}
            onChange={(geocoder) => set({ geocoder })}
          />
          {service === "overture" && (
            <NumberField
              label="Least confidence"
              name={`${path}.min_confidence`}
              placeholder="0.5"
              hint="From 0 to 1: how sure Overture is that a place exists."
              initial={source.min_confidence}
              onChange={(min_confidence) => set({ min_confidence })}
            />
          )}
          {service === "google" && (
            <NumberField
              label="Most requests a run"
              name={`${path}.max_requests`}
              placeholder="200"
              initial={source.max_requests}
              onChange={(max_requests) => set({ max_requests })}
            />
          )}
        </div>
      </details>
    </>
  );
}
