import { useIsMutating } from "@tanstack/react-query";
import { useEffect } from "react";
import { cache } from "../api/cache";

export const UPLOAD = { mutationKey: ["upload"] };

/** Whether a file is on its way, so that the form's values still name the one before it. */
export const useIsUploading = () => useIsMutating(UPLOAD) > 0;

/** For a form's top component: an upload that it leaves behind must not hold up the next form. */
export function useOwnUploads() {
  useEffect(() => {
    const uploads = cache.getMutationCache();
    return () => uploads.findAll(UPLOAD).forEach((upload) => uploads.remove(upload));
  }, []);
  return useIsUploading();
}
