import type { ReactNode } from "react";
import { useSystem } from "../api/queries";
import { WebLink } from "../ui/WebLink";

/** Shows nothing while Dagster's UI is not running. */
export function DagsterLink({ path = "", children }: { path?: string; children: ReactNode }) {
  const url = useSystem().data?.dagster.url;
  return (
    url && (
      <WebLink url={url + path} className="dagster">
        {children}
      </WebLink>
    )
  );
}
