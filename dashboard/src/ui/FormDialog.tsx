import type { UseMutationResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Button } from "./Button";
import { Dialog } from "./Dialog";
import { Form } from "./fields/Form";

interface Props<Result> {
  title: string;
  submit: string;
  look?: "primary" | "danger";
  change: UseMutationResult<Result, Error, void>;
  /** Holds the submit button back, until something that the user should see has come. */
  waits?: boolean;
  onClose: () => void;
  children: ReactNode;
}

export function FormDialog<Result>(props: Props<Result>) {
  const { title, submit, look = "primary", change, waits, onClose, children } = props;
  const buttons = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      <Button type="submit" look={look} busy={change.isPending || waits}>
        {submit}
      </Button>
    </>
  );
  return (
    <Dialog title={title} onClose={onClose}>
      <Form error={change.error} onSubmit={() => change.mutate()} buttons={buttons}>
        {children}
      </Form>
    </Dialog>
  );
}
