import { TextField } from "../ui/fields/TextField";

const countries = new Intl.DisplayNames("en", { type: "region", fallback: "none" });

export const countryName = (code?: string | null) =>
  code && /^[A-Z]{2}$/.test(code) ? countries.of(code) : undefined;

interface Props {
  region: string | null | undefined;
  onChange: (region: string | null) => void;
}

export function RegionField({ region, onChange }: Props) {
  return (
    <TextField
      label="Country"
      name="region"
      placeholder="US, GB, DE…"
      hint={`${countryName(region) ?? "A two-letter code"}, for listings that name no country.`}
      value={region}
      onChange={(text) => onChange(text.trim().toUpperCase() || null)}
    />
  );
}
