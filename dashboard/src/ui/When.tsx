import { useEffect, useState } from "react";
import { dateTime, fromNow } from "../text/format";

export function When({ at }: { at: string }) {
  const [, redraw] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => redraw((times) => times + 1), 30_000);
    return () => clearInterval(timer);
  }, []);
  return (
    <time dateTime={at} title={dateTime(at)}>
      {fromNow(at, Date.now())}
    </time>
  );
}
