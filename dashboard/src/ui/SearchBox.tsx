import { Search } from "lucide-react";
import { useEffect, useEffectEvent, useRef } from "react";
import { useUrlState } from "./urlState";

const TYPING_MS = 250;

/** Edits the URL's `q`. */
export function SearchBox({ label, placeholder }: { label: string; placeholder: string }) {
  const url = useUrlState();
  const q = url.get("q") ?? "";
  const input = useRef<HTMLInputElement>(null);
  const timer = useRef<number>(undefined);
  const show = useEffectEvent(() => {
    if (timer.current === undefined) input.current!.value = q;
  });
  useEffect(() => show(), [q]);
  useEffect(() => () => clearTimeout(timer.current), []);

  function searchSoon(text: string) {
    clearTimeout(timer.current);
    timer.current = window.setTimeout(() => {
      timer.current = undefined;
      url.filter({ q: text });
    }, TYPING_MS);
  }

  return (
    <div className="search">
      <Search />
      <input
        ref={input}
        type="search"
        maxLength={200}
        aria-label={label}
        placeholder={placeholder}
        onChange={(event) => searchSoon(event.target.value)}
      />
    </div>
  );
}
