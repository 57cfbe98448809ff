import { useEffect, type ReactNode } from "react";
import { useSystem } from "../api/queries";
import { WebLink } from "../ui/WebLink";

/** Under this page's own name for the machine, since the login's cookie holds only for that. */
export function useDagsterUrl() {
  const url = useSystem().data?.dagster.url;
  return url && location.hostname === "localhost" ? url.replace("127.0.0.1", "localhost") : url;
}

/** Dagster sends a browser here to log in, and names the page to go back to. */
export function useReturnToDagster() {
  const url = useDagsterUrl();
  useEffect(() => {
    const path = new URLSearchParams(location.search).get("dagster");
    if (url && path?.startsWith("/")) location.replace(url + path);
  }, [url]);
}

/** Shows nothing while Dagster's UI is not running. */
export function DagsterLink({ path = "", children }: { path?: string; children: ReactNode }) {
  const url = useDagsterUrl();
  return (
    url && (
      <WebLink url={url + path} className="dagster">
        {children}
      </WebLink>
    )
  );
}
