import { ChevronLeft, ChevronRight } from "lucide-react";
import { useEffect } from "react";
import { count, counted } from "../text/format";
import { Button } from "./Button";
import { PAGE_SIZE, useUrlState } from "./urlState";

export function Pager({ total, noun }: { total: number; noun: string }) {
  const { page, paging, set } = useUrlState();
  const last = Math.max(Math.ceil(total / PAGE_SIZE), 1);
  useEffect(() => {
    if (page > last) set({ page: last }, { replace: true });
  });

  function turnTo(next: number) {
    set({ page: next });
    scrollTo(0, 0);
  }

  const range = `${count(paging.offset + 1)}–${count(Math.min(page * PAGE_SIZE, total))} of `;
  return (
    <nav className="spread" aria-label="Pages">
      <span className="muted" role="status">
        {last > 1 && range}
        {counted(total, noun)}
      </span>
      {last > 1 && (
        <div className="row">
          <Button
            icon={ChevronLeft}
            aria-label="Previous page"
            disabled={page <= 1}
            onClick={() => turnTo(page - 1)}
          />
          <Button
            icon={ChevronRight}
            aria-label="Next page"
            disabled={page >= last}
            onClick={() => turnTo(page + 1)}
          />
        </div>
      )}
    </nav>
  );
}
