import { MutationCache, QueryCache, QueryClient } from "@tanstack/react-query";
import { hasStatus } from "./client";

/** The first part of the key of every query whose answer a run or an edit can change. */
export const STORED = "stored";
export const PROGRESS = "progress";

export const refreshStored = () => cache.invalidateQueries({ queryKey: [STORED] });

/** Whether the login form shows depends on the progress query alone. */
function checkLogin(error: Error) {
  if (hasStatus(error, 401)) void cache.invalidateQueries({ queryKey: [PROGRESS] });
}

export const cache: QueryClient = new QueryClient({
  defaultOptions: {
    // The server is often on this machine, so being offline is no reason to wait.
    queries: { retry: false, networkMode: "always" },
    mutations: { networkMode: "always" },
  },
  queryCache: new QueryCache({
    onError: (error, query) => query.queryKey[0] !== PROGRESS && checkLogin(error),
  }),
  mutationCache: new MutationCache({ onError: checkLogin }),
});
