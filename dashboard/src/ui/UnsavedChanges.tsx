import { useLayoutEffect, useState } from "react";
import { Button } from "./Button";
import { Dialog } from "./Dialog";
import { setGuard } from "./unsaved";

interface Props {
  exist: boolean;
  /** Left out while they cannot be saved. The form itself shows why a save was refused. */
  save?: () => Promise<unknown>;
  discard?: () => void;
  children: string;
}

/** Asks what to do with a form's changes before anything that would lose or ignore them. */
export function UnsavedChanges({ exist, save, discard, children }: Props) {
  const [asked, ask] = useState<{ verb: string; goOn: () => void } | null>(null);
  useLayoutEffect(() => {
    setGuard(exist ? (verb, goOn) => ask({ verb, goOn }) : null);
    return () => setGuard(null);
  }, [exist]);
  if (!asked) return null;

  const close = () => ask(null);
  function goOn() {
    setGuard(null);
    asked!.goOn();
  }
  return (
    <Dialog title="Unsaved changes" onClose={close}>
      <p>{children}</p>
      <div className="row buttons">
        <Button onClick={close}>Keep editing</Button>
        <Button
          onClick={() => {
            close();
            discard?.();
            goOn();
          }}
        >
          Discard and {asked.verb}
        </Button>
        {save && (
          <Button
            look="primary"
            onClick={() => {
              close();
              save().then(goOn, close);
            }}
          >
            Save and {asked.verb}
          </Button>
        )}
      </div>
    </Dialog>
  );
}
