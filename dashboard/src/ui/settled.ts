import { useEffect, useState } from "react";

const TYPING_MS = 400;

/** The value once the user has stopped changing it, for what the server is asked about. */
export function useSettled<T>(value: T) {
  const [settled, settle] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => settle(value), TYPING_MS);
    return () => clearTimeout(timer);
  }, [value]);
  return settled;
}
