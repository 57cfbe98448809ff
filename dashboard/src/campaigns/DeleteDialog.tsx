import { useMutation } from "@tanstack/react-query";
import { useLocation } from "wouter";
import { refreshStored } from "../api/cache";
import { answer, api, named } from "../api/client";
import { FormDialog } from "../ui/FormDialog";
import { toast } from "../ui/Toast";
import { setGuard } from "../ui/unsaved";
import type { CampaignDialogProps } from "./dialog";

export function DeleteDialog({ campaign: { name }, onClose }: CampaignDialogProps) {
  const [, navigate] = useLocation();
  const remove = useMutation({
    mutationFn: () => answer(api.DELETE("/api/campaigns/{name}", named(name))),
    onSuccess: () => {
      setGuard(null);
      navigate("/", { replace: true });
      void refreshStored();
      toast(`Deleted ${name}.`);
      onClose();
    },
  });
  return (
    <FormDialog
      title={`Delete ${name}?`}
      submit="Delete"
      look="danger"
      change={remove}
      onClose={onClose}
    >
      <p>
        This cancels its run and removes its results, exports, uploads and history for good. The
        audit, the suppression list and the record of what it delivered stay.
      </p>
    </FormDialog>
  );
}
