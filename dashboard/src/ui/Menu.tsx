import { Ellipsis, type LucideIcon } from "lucide-react";
import { useRef } from "react";

export interface MenuItem {
  label: string;
  icon: LucideIcon;
  act: () => void;
}

export function Menu({ label, items }: { label: string; items: MenuItem[] }) {
  const ref = useRef<HTMLDetailsElement>(null);
  function close() {
    ref.current!.querySelector("summary")!.focus();
    ref.current!.open = false;
  }
  return (
    <details
      ref={ref}
      className="menu"
      onToggle={({ currentTarget }) =>
        currentTarget.open && currentTarget.lastElementChild!.scrollIntoView({ block: "nearest" })
      }
      onKeyDown={(event) => event.key === "Escape" && close()}
      onBlur={({ currentTarget, relatedTarget }) => {
        if (!currentTarget.contains(relatedTarget)) currentTarget.open = false;
      }}
    >
      <summary className="button square" aria-label={label} title={label}>
        <Ellipsis />
      </summary>
      {/* Safari gives a clicked button no focus, so the menu would close before the click. */}
      <div onMouseDown={(event) => event.preventDefault()}>
        {items.map(({ label, icon: Icon, act }) => (
          <button
            key={label}
            type="button"
            onClick={() => {
              close();
              act();
            }}
          >
            <Icon />
            {label}
          </button>
        ))}
      </div>
    </details>
  );
}
