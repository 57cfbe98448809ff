export function Brand() {
  return (
    <span className="brand">
      <img src="/logo.svg" alt="" />
      scrape-assets
    </span>
  );
}
