import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { STORED } from "./cache";
import { answer, api, named } from "./client";
import type {
  CampaignDetail,
  ExportJob,
  FileSource,
  NewExport,
  PlacesRequest,
  Schedule,
  SuppressRequest,
  operations,
} from "./schema";

export type QueryOf<Name extends keyof operations> = NonNullable<
  operations[Name]["parameters"]["query"]
>;

const POLL_MS = 5000;
const paged = { placeholderData: keepPreviousData };

export const useCampaigns = () =>
  useQuery({ queryKey: [STORED, "campaigns"], queryFn: () => answer(api.GET("/api/campaigns")) });

export const useCampaign = (name: string) =>
  useQuery({
    queryKey: [STORED, name, "campaign"],
    // The client's types lose the length of the bounding box's tuple.
    queryFn: () => answer(api.GET("/api/campaigns/{name}", named(name))) as Promise<CampaignDetail>,
  });

export const useQuality = (name: string) =>
  useQuery({
    queryKey: [STORED, name, "quality"],
    queryFn: () => answer(api.GET("/api/campaigns/{name}/quality", named(name))),
  });

export const useChanges = (name: string) =>
  useQuery({
    queryKey: [STORED, name, "changes"],
    queryFn: () => answer(api.GET("/api/campaigns/{name}/changes", named(name))),
  });

export const useFacets = (name: string) =>
  useQuery({
    queryKey: [STORED, name, "facets"],
    queryFn: () => answer(api.GET("/api/campaigns/{name}/facets", named(name))),
  });

export const useCatalogue = (name: string) =>
  useQuery({
    queryKey: [STORED, name, "catalogue"],
    queryFn: () => answer(api.GET("/api/campaigns/{name}/catalogue", named(name))),
  });

export const useRuns = (name: string) =>
  useQuery({
    queryKey: [STORED, name, "runs"],
    queryFn: () => answer(api.GET("/api/campaigns/{name}/runs", named(name))),
  });

export const useRun = (run_id: string) =>
  useQuery({
    queryKey: [STORED, run_id, "run"],
    queryFn: () => answer(api.GET("/api/runs/{run_id}", { params: { path: { run_id } } })),
    refetchInterval: ({ state }) => state.data?.status === "running" && POLL_MS,
  });

export const useLeads = (name: string, query: QueryOf<"list_leads">) =>
  useQuery({
    queryKey: [STORED, name, "leads", query],
    queryFn: () =>
      answer(api.GET("/api/campaigns/{name}/leads", { params: { path: { name }, query } })),
    ...paged,
  });

export const useEvidence = (name: string, lead_id: string) =>
  useQuery({
    queryKey: [STORED, name, "evidence", lead_id],
    queryFn: () =>
      answer(
        api.GET("/api/campaigns/{name}/leads/{lead_id}", { params: { path: { name, lead_id } } }),
      ),
  });

export const useReviews = (name: string, query: QueryOf<"list_reviews">) =>
  useQuery({
    queryKey: [STORED, name, "reviews", query],
    queryFn: () =>
      answer(api.GET("/api/campaigns/{name}/reviews", { params: { path: { name }, query } })),
    ...paged,
  });

export const useDecisions = (name: string) =>
  useQuery({
    queryKey: [STORED, name, "decisions"],
    queryFn: () => answer(api.GET("/api/campaigns/{name}/decisions", named(name))),
  });

export const isUnfinished = (job: ExportJob) => job.status === "queued" || job.status === "running";

/** Jobs first: one that has succeeded then has its batch. */
export const useExports = (name: string) =>
  useQuery({
    queryKey: [STORED, name, "exports"],
    queryFn: async () => ({
      jobs: await answer(api.GET("/api/campaigns/{name}/exports", named(name))),
      batches: await answer(api.GET("/api/campaigns/{name}/batches", named(name))),
    }),
    // Only the server sees a download end.
    refetchInterval: ({ state: { data } }) =>
      data?.jobs.some(isUnfinished)
        ? 700
        : !!data?.batches.some((batch) => batch.status === "waiting") && POLL_MS,
  });

export const useExportPreview = (name: string, body: NewExport) =>
  useQuery({
    queryKey: [STORED, name, "export preview", body],
    queryFn: () =>
      answer(api.POST("/api/campaigns/{name}/exports/preview", { ...named(name), body })),
    ...paged,
  });

export const useReachedLeads = (body: SuppressRequest) =>
  useQuery({
    queryKey: [STORED, "reached", body],
    queryFn: () => answer(api.POST("/api/suppressions/preview", { body })),
    enabled: body.values.length > 0 && !body.bounced,
  });

export const useAlerts = (query: QueryOf<"list_alerts">) =>
  useQuery({
    queryKey: [STORED, "alerts", query],
    queryFn: () => answer(api.GET("/api/alerts", { params: { query } })),
    ...paged,
  });

export const useSuppressions = (query: QueryOf<"list_suppressions">) =>
  useQuery({
    queryKey: [STORED, "suppressions", query],
    queryFn: () => answer(api.GET("/api/suppressions", { params: { query } })),
    ...paged,
  });

export const useAudit = (query: QueryOf<"list_audit">) =>
  useQuery({
    queryKey: [STORED, "audit", query],
    queryFn: () => answer(api.GET("/api/audit", { params: { query } })),
    ...paged,
  });

export const useLogs = (query: QueryOf<"search_logs">) =>
  useQuery({
    queryKey: ["logs", query],
    queryFn: () => answer(api.GET("/api/logs", { params: { query } })),
    refetchInterval: POLL_MS,
    ...paged,
  });

export const useSystem = () =>
  useQuery({
    queryKey: ["system"],
    queryFn: () => answer(api.GET("/api/system")),
    refetchInterval: POLL_MS,
  });

export const useSettings = () =>
  useQuery({ queryKey: ["settings"], queryFn: () => answer(api.GET("/api/settings")) });

export const useTrades = () =>
  useQuery({ queryKey: ["trades"], queryFn: () => answer(api.GET("/api/trades")) });

export const usePlaces = (body: PlacesRequest) =>
  useQuery({
    queryKey: ["places", body],
    queryFn: () => answer(api.POST("/api/places/preview", { body })),
    enabled: body.in.length > 0,
    staleTime: Infinity,
    ...paged,
  });

export const useTemplates = () =>
  useQuery({ queryKey: ["templates"], queryFn: () => answer(api.GET("/api/templates")) });

export const useRecipes = () =>
  useQuery({ queryKey: ["recipes"], queryFn: () => answer(api.GET("/api/recipes")) });

export const useTimeZones = () =>
  useQuery({
    queryKey: ["time zones"],
    queryFn: () => answer(api.GET("/api/time-zones")),
    staleTime: Infinity,
  });

export const useNextRuns = (body: Schedule) =>
  useQuery({
    queryKey: ["next runs", body],
    queryFn: () => answer(api.POST("/api/schedules/preview", { body })),
    gcTime: 0,
  });

export const suggestName = (words: string) =>
  answer(api.GET("/api/names/suggestion", { params: { query: { words } } }));

export const useSuggestedName = (words: string) =>
  useQuery({ queryKey: ["name", words], queryFn: () => suggestName(words), gcTime: 0, ...paged });

export const useOutline = (source: FileSource, region: string | null) =>
  useQuery({
    queryKey: ["outline", source, region],
    queryFn: () => answer(api.POST("/api/uploads/outline", { body: { source, region } })),
    staleTime: Infinity,
    ...paged,
  });
