import { X } from "lucide-react";
import { useId, useLayoutEffect, useRef, type ReactNode } from "react";
import { Button } from "./Button";

interface Props {
  title: ReactNode;
  /** Slides in from the side, and closes on a click outside. */
  drawer?: boolean;
  onClose: () => void;
  children: ReactNode;
}

/** Open for as long as it is rendered. The browser holds the focus inside, and gives it back. */
export function Dialog({ title, drawer, onClose, children }: Props) {
  const ref = useRef<HTMLDialogElement>(null);
  const id = useId();
  useLayoutEffect(() => {
    const dialog = ref.current!;
    dialog.showModal();
    dialog.querySelector<HTMLElement>("input, select, textarea")?.focus();
    return () => dialog.close();
  }, []);
  return (
    <dialog
      ref={ref}
      className={drawer ? "drawer" : "modal"}
      aria-labelledby={id}
      // Not `close`, which comes a frame after Escape, when the user may have moved on.
      onCancel={(event) => event.target === ref.current && onClose()}
      onMouseDown={(event) => drawer && event.target === ref.current && onClose()}
    >
      <header className="spread">
        <h2 id={id}>{title}</h2>
        <Button look="quiet" icon={X} aria-label="Close" onClick={onClose} />
      </header>
      <div className="dialog-body stack">{children}</div>
    </dialog>
  );
}
