import { createContext, use, useLayoutEffect, useRef, useState, type ReactNode } from "react";
import { ApiError } from "../../api/client";
import type { FieldProblem } from "../../api/schema";
import { sentence } from "../../text/format";
import { Notice } from "../Notice";

export const FieldProblems = createContext<FieldProblem[]>([]);

/** What is wrong with the field at this path of the request, or with a part of it. */
export function useProblem(name: string | undefined) {
  const problem = use(FieldProblems).find(({ field }) => `${field}.`.startsWith(`${name}.`));
  return problem && sentence(problem.message);
}

interface Props {
  error: Error | null;
  onSubmit: () => void;
  buttons: ReactNode;
  children?: ReactNode;
}

/** Shows the server's refusal beside the fields that it names, or else above the buttons. */
export function Form({ error, onSubmit, buttons, children }: Props) {
  const ref = useRef<HTMLFormElement>(null);
  const [isBesideField, setBesideField] = useState(false);
  useLayoutEffect(() => {
    const wrong = error && ref.current!.querySelector<HTMLElement>("[aria-invalid=true]");
    wrong?.closest("details")?.setAttribute("open", "");
    wrong?.focus();
    setBesideField(!!wrong);
  }, [error]);
  return (
    <form
      ref={ref}
      className="stack"
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit();
      }}
    >
      <FieldProblems value={error instanceof ApiError ? error.fields : []}>
        {children}
      </FieldProblems>
      {error && !isBesideField && <Notice tone="bad">{sentence(error.message)}</Notice>}
      <div className="row buttons">{buttons}</div>
    </form>
  );
}
