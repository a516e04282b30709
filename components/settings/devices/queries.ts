// Reading and changing the outside address and the devices. The socket refreshes them.
import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { get, post } from "@/components/client/http";
import type { DevicesView } from "@/server/core/api/devices";

export function useDevices() {
  return useQuery({ queryKey: ["devices"], queryFn: () => get<DevicesView>("/api/devices") });
}

/** It stays pending until the screen shows its effect. */
export function useDeviceCommand<Body extends object = Record<string, never>, Answer = unknown>(path: string) {
  const client = useQueryClient();
  return useMutation({
    mutationFn: (body: Body) => post<Answer>(`/api/devices/${path}`, body),
    onSettled: () => client.invalidateQueries({ queryKey: ["devices"] }),
  });
}
