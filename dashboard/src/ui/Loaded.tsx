import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { hasStatus } from "../api/client";
import { sentence } from "../text/format";
import { Button } from "./Button";
import { Notice } from "./Notice";
import { Skeleton } from "./Skeleton";

interface Props<T> {
  query: UseQueryResult<T>;
  children: (data: T) => ReactNode;
}

/** The query's data, or else that it is loading or why it failed. */
export function Loaded<T>({ query, children }: Props<T>) {
  const { data, error } = query;
  // The shell reports a lost connection once, and the last data stays on screen meanwhile.
  const isReported = data !== undefined && hasStatus(error, 0);
  return (
    <>
      {error && !isReported && (
        <Notice
          tone="bad"
          action={
            <Button busy={query.isFetching} onClick={() => query.refetch()}>
              Try again
            </Button>
          }
        >
          {sentence(error.message)}
        </Notice>
      )}
      {query.isPending && <Skeleton />}
      {data !== undefined && !hasStatus(error, 404) && children(data)}
    </>
  );
}
