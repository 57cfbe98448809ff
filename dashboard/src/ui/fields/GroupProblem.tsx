import { use } from "react";
import { sentence } from "../../text/format";
import { FieldProblems } from "./Form";

/** What is wrong with a group of fields as a whole, such as `sources.0`. */
export function GroupProblem({ name }: { name: string }) {
  const problem = use(FieldProblems).find(({ field }) => field === name);
  return (
    problem && (
      <p className="problem" role="alert" aria-invalid tabIndex={-1}>
        {sentence(problem.message)}
      </p>
    )
  );
}
