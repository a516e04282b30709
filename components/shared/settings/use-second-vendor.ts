// The setting that says in which launches a second vendor reviews.
import { useMutation, useQueryClient } from "@tanstack/react-query";
import { post } from "@/components/client/http";
import type { SecondVendorSetting } from "@/server/core/api/inputs";
import { useSettings } from "./use-settings";

/** `value` is undefined until the setting is known, so that a refusal is never passed over. */
export function useSecondVendor() {
  const client = useQueryClient();
  const stored = useSettings().data?.secondVendor;
  const save = useMutation({
    mutationFn: (secondVendor: SecondVendorSetting) => post("/api/settings/second-vendor", { secondVendor }),
    onSettled: () => client.invalidateQueries({ queryKey: ["settings"] }),
  });
  return { value: save.isPending || save.isError ? save.variables : stored, set: save.mutate, error: save.error };
}
