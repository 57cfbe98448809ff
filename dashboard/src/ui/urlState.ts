import { useSearchParams } from "wouter";

type Changes = Record<string, string | number | null>;
export const PAGE_SIZE = 50;

/** State kept in the query string, so that a view can be reloaded and shared. */
export function useUrlState() {
  const [params, setParams] = useSearchParams();
  const get = (key: string) => params.get(key) || undefined;

  function set(changes: Changes, { replace = false } = {}) {
    const next = new URLSearchParams(location.search);
    for (const [key, value] of Object.entries(changes)) {
      if (value === null || value === "") next.delete(key);
      else next.set(key, String(value));
    }
    setParams(next, { replace });
  }

  const page = /^[1-9]\d{0,5}$/.test(get("page") ?? "") ? Number(get("page")) : 1;
  return {
    get,
    set,
    /** The value, if it is one of the keys of `choices`: a URL can hold anything. */
    choice<Key extends string>(key: string, choices: Partial<Record<Key, unknown>>) {
      return Object.hasOwn(choices, get(key) ?? "") ? (get(key) as Key) : undefined;
    },
    /** Changes what is listed, and so goes back to the first page. */
    filter: (changes: Changes) => set({ ...changes, page: null }, { replace: true }),
    page,
    paging: { offset: (page - 1) * PAGE_SIZE, limit: PAGE_SIZE },
  };
}
