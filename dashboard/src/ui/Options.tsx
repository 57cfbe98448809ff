export function Options({ blank, options }: { blank?: string; options: Record<string, string> }) {
  return (
    <>
      {blank && <option value="">{blank}</option>}
      {Object.entries(options).map(([value, label]) => (
        <option key={value} value={value}>
          {label}
        </option>
      ))}
    </>
  );
}
