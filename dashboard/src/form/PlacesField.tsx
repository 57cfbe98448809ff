import { usePlaces } from "../api/queries";
import { sentence } from "../text/format";
import { ListField } from "../ui/fields/ListField";
import { useSettled } from "../ui/settled";
import { countryName } from "./RegionField";

const MAX_PREVIEWED = 20;

interface Props {
  name: string;
  places: string[];
  region: string | null | undefined;
  radius?: number | null;
  /** Whether Nominatim finds the places, which it does only when the run starts. */
  byNominatim?: boolean;
  onChange: (places: string[]) => void;
}

/** The places of a search, with what each is understood to mean. */
export function PlacesField({ name, places, region, radius, byNominatim, onChange }: Props) {
  const typed = useSettled(places);
  const asked = byNominatim ? [] : typed.slice(0, MAX_PREVIEWED);
  const { data } = usePlaces({
    in: asked,
    region: countryName(region) ? region : null,
    radius_km: radius,
  });
  const lines = (asked.length ? (data ?? []) : []).map(({ meaning, problem }, index) => (
    <span key={index} className={problem ? "line problem" : "line"}>
      {sentence(problem ?? `searches ${meaning}`)}
    </span>
  ));
  const usual = byNominatim
    ? "Nominatim looks it up when the run starts."
    : "A town, county, state, country or postcode.";
  return (
    <ListField
      label="In"
      name={name}
      noun="place"
      placeholder="Austin, TX"
      hint={lines.length ? lines : usual}
      initial={places}
      onChange={onChange}
    />
  );
}
