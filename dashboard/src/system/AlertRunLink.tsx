import { Link } from "wouter";
import type { Alert } from "../api/schema";

export function AlertRunLink({ alert: { run_path } }: { alert: Alert }) {
  return (
    run_path && (
      <Link className="nowrap" href={run_path}>
        See the run
      </Link>
    )
  );
}
