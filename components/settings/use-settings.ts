// The settings that the server keeps.
import { useQuery } from "@tanstack/react-query";
import type { SettingsView } from "@/server/core/views";
import { get } from "../client/http";

export function useSettings(refetchInterval?: number) {
  return useQuery({ queryKey: ["settings"], queryFn: () => get<SettingsView>("/api/settings"), refetchInterval });
}
