import { useMutation } from "@tanstack/react-query";
import { refreshStored } from "./cache";

/** A request that changes stored data. It is pending until what is on screen has been reloaded. */
export function useChange<Result, Given = void>(
  send: (given: Given) => Promise<Result>,
  onDone?: (result: Result, given: Given) => void,
) {
  return useMutation({
    mutationFn: send,
    onSuccess: async (result, given) => {
      await refreshStored();
      onDone?.(result, given);
    },
  });
}
