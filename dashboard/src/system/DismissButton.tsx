import { useChange } from "../api/change";
import { answer, api } from "../api/client";
import type { Alert } from "../api/schema";
import { Button } from "../ui/Button";
import { toast } from "../ui/Toast";

export function DismissButton({ alert: { alert_id } }: { alert: Alert }) {
  const dismiss = useChange(() =>
    answer(api.POST("/api/alerts/{alert_id}/dismiss", { params: { path: { alert_id } } })),
  );
  return (
    <Button busy={dismiss.isPending} onClick={() => dismiss.mutate(undefined, { onError: toast })}>
      Dismiss
    </Button>
  );
}
