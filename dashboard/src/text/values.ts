import { joined } from "./format";

/** Any JSON value on one line, without its blank parts. */
export function describeValue(value: unknown): string {
  if (Array.isArray(value)) return joined(value.map(describeValue), ", ");
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value !== "object" || value === null) return String(value ?? "");
  const parts = Object.entries(value).map(([key, part]) => {
    const text = describeValue(part);
    return text && `${key.replaceAll("_", " ")}: ${text}`;
  });
  return joined(parts, ", ");
}
