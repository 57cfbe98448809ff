export function Snippet({ text, marked }: { text: string; marked: string }) {
  const start = text.search(new RegExp(marked.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "i"));
  if (start < 0) return <blockquote>{text}</blockquote>;
  const end = start + marked.length;
  return (
    <blockquote>
      {text.slice(0, start)}
      <mark>{text.slice(start, end)}</mark>
      {text.slice(end)}
    </blockquote>
  );
}
