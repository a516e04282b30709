// The settings that the server keeps.
import { useQuery } from "@tanstack/react-query";
import { get } from "@/components/client/http";
import type { SettingsView } from "@/server/core/api/views";

export function useSettings(refetchInterval?: number) {
  return useQuery({ queryKey: ["settings"], queryFn: () => get<SettingsView>("/api/settings"), refetchInterval });
}
