import { LoaderCircle, type LucideIcon } from "lucide-react";
import type { ComponentProps } from "react";

interface Props extends ComponentProps<"button"> {
  look?: "primary" | "danger" | "quiet";
  icon?: LucideIcon;
  busy?: boolean;
}

export function Button({ look, icon: Icon, busy, children, onClick, ...rest }: Props) {
  return (
    <button
      type="button"
      className={`button ${look ?? ""} ${children ? "" : "square"}`}
      // A disabled button would lose the keyboard's focus.
      aria-disabled={busy || undefined}
      onClick={busy ? (event) => event.preventDefault() : onClick}
      title={rest["aria-label"]}
      {...rest}
    >
      {busy ? <LoaderCircle className="spin" /> : Icon && <Icon />}
      {children}
    </button>
  );
}
