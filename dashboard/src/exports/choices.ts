import type { Format, HeldBack, Preset } from "../api/schema";

export const FORMATS: Record<Format, string> = {
  xlsx: "Excel",
  csv: "CSV",
  json: "JSON",
  jsonl: "JSON Lines",
  parquet: "Parquet",
};

export const PRESETS: Record<Preset, string> = {
  hubspot: "HubSpot",
  salesforce: "Salesforce",
  pipedrive: "Pipedrive",
  "google-contacts": "Google Contacts",
};

export const HELD_BACK: [HeldBack, string][] = [
  ["closed", "Businesses closed for good"],
  ["no_solicitation", "Businesses that refuse unasked offers"],
  ["duplicates", "Leads in another campaign or the CRM"],
];
