import { type ComponentProps } from "react";
import { useChange } from "../api/change";
import { sentence } from "../text/format";
import { Button } from "./Button";

interface Props extends ComponentProps<typeof Button> {
  act: () => Promise<unknown>;
}

/** Changes stored data, and shows a refusal beside itself: a toast would be behind a dialog. */
export function ActionButton({ act, ...button }: Props) {
  const change = useChange(act);
  return (
    <div>
      <Button {...button} busy={change.isPending} onClick={() => change.mutate()} />
      {change.error && (
        <p role="alert" className="problem">
          {sentence(change.error.message)}
        </p>
      )}
    </div>
  );
}
