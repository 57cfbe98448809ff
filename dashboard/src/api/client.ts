import createClient from "openapi-fetch";
import { joined, spelled } from "../text/format";
import type { FieldProblem, Problem, paths } from "./schema";

export const api = createClient<paths>();

export class ApiError extends Error {
  constructor(
    /** 0 if there was no answer. */
    readonly status: number,
    message: string,
    readonly fields: FieldProblem[] = [],
  ) {
    super(message);
  }
}

export const hasStatus = (error: unknown, status: number) =>
  error instanceof ApiError && error.status === status;

interface Reply<T> {
  data?: T;
  /** A proxy's refusal is plain text. */
  error?: Problem | string;
  response: Response;
}

/** For a refusal that no field on screen shows. `detail` names a field by its path in the request. */
function worded({ detail, fields }: Problem) {
  const problems = fields.map(({ field, message }) => {
    const key = field.split(".").findLast((part) => /\D/.test(part));
    return joined([key && spelled(key), message], ": ");
  });
  return problems.join("; ") || detail;
}

/** The reply's body, or else an ApiError. */
export async function answer<T>(request: Promise<Reply<T>>): Promise<T> {
  const { data, error, response } = await request.catch(() => {
    throw new ApiError(0, "The server does not answer. Is scrape-assets ui running?");
  });
  if (response.ok) return data as T;
  if (typeof error === "object") throw new ApiError(response.status, worded(error), error.fields);
  const fallback = response.status === 413 ? "That is too large." : "The request was refused.";
  throw new ApiError(response.status, `${fallback} (HTTP ${response.status})`);
}

/** The parameters of a route under /api/campaigns/{name}. */
export const named = (name: string) => ({ params: { path: { name } } });

export function upload(file: File) {
  const form = new FormData();
  form.set("file", file);
  return answer(
    api.POST("/api/uploads", { body: { file: file.name }, bodySerializer: () => form }),
  );
}
