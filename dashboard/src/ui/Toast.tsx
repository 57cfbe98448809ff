import { X } from "lucide-react";
import { useEffect, useState } from "react";
import { sentence } from "../text/format";
import { Button } from "./Button";

const SHOWN_MS = 6000;
const messages = new EventTarget();

/** Say how an action went. An error stays until it is closed. */
export const toast = (detail: string | Error) =>
  void messages.dispatchEvent(new CustomEvent("toast", { detail }));

export function Toast() {
  const [shown, show] = useState<CustomEvent<string | Error> | null>(null);
  useEffect(() => {
    const listen = (event: Event) => show(event as CustomEvent);
    messages.addEventListener("toast", listen);
    return () => messages.removeEventListener("toast", listen);
  }, []);
  useEffect(() => {
    if (typeof shown?.detail !== "string") return;
    const timer = setTimeout(() => show(null), SHOWN_MS);
    return () => clearTimeout(timer);
  }, [shown]);

  const message = shown?.detail;
  return (
    <div role="status" className="toasts">
      {message && (
        <div className={message instanceof Error ? "toast failed" : "toast"}>
          {sentence(message instanceof Error ? message.message : message)}
          <Button look="quiet" icon={X} aria-label="Close message" onClick={() => show(null)} />
        </div>
      )}
    </div>
  );
}
