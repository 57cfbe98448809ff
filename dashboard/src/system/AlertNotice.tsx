import type { Alert } from "../api/schema";
import { ALERT_KINDS } from "../text/words";
import { Notice } from "../ui/Notice";
import { AlertRunLink } from "./AlertRunLink";
import { DismissButton } from "./DismissButton";

export function AlertNotice({ alert }: { alert: Alert }) {
  return (
    <Notice tone="warn" action={<DismissButton alert={alert} />}>
      <b>{ALERT_KINDS[alert.kind]}.</b> {alert.message} <AlertRunLink alert={alert} />
    </Notice>
  );
}
