import { useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { cache, PROGRESS, refreshStored } from "./cache";
import { answer, api } from "./client";
import type { CampaignState, Progress } from "./schema";

const RECONNECT_MS = 2000;

export const useProgress = () =>
  useQuery({
    queryKey: [PROGRESS],
    queryFn: () => answer(api.GET("/api/progress")),
    staleTime: Infinity,
    refetchOnWindowFocus: false,
    retryOnMount: false,
  });

/** The campaign, with its status and run as last pushed. */
export function useLive<T extends CampaignState>(campaign: T): T {
  const pushed = useProgress().data?.campaigns.find((each) => each.name === campaign.name);
  return { ...campaign, ...pushed };
}

/** Keeps the progress current, and reloads the stored data whenever that may have changed. */
export function useFollowProgress() {
  const { data, isError } = useProgress();
  const states = data?.campaigns.map((each) => [
    each.name,
    each.status,
    each.open_alerts,
    each.schedule_stopped,
  ]);
  const version = JSON.stringify([isError, data?.published_at, states]);
  useEffect(() => () => void refreshStored(), [version]);

  useEffect(() => {
    let socket: WebSocket;
    let timer: number | undefined;
    function connect() {
      socket = new WebSocket(`${location.origin.replace("http", "ws")}/api/progress`);
      socket.onmessage = (event) => {
        void cache.cancelQueries({ queryKey: [PROGRESS] });
        cache.setQueryData<Progress>([PROGRESS], JSON.parse(event.data));
      };
      socket.onclose = () => {
        // A request tells a lost login from a lost server, and works where a proxy drops sockets.
        void cache.invalidateQueries({ queryKey: [PROGRESS] });
        timer = window.setTimeout(connect, RECONNECT_MS);
      };
    }
    connect();
    return () => {
      clearTimeout(timer);
      socket.onclose = null;
      socket.close();
    };
  }, []);
}
