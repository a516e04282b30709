// Reading and changing the queue. The socket refreshes it.
import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { follow, post } from "@/components/client/http";
import type { QueueView } from "@/server/core/api/queue";

/** With `ended` of the entries that have ended. */
export function useQueue(ended: number) {
  return useQuery({ queryKey: ["queue", ended], queryFn: () => follow<QueueView>(`/api/queue?ended=${ended}`) });
}

/** A POST under /api. It stays pending until the screen shows its effect. */
export function useQueueCommand<Body extends object = Record<string, never>, Answer = unknown>(path: string) {
  const client = useQueryClient();
  return useMutation({
    mutationFn: (body: Body) => post<Answer>(`/api/${path}`, body),
    onSettled: () => Promise.all([["queue"], ["morning"]].map((queryKey) => client.invalidateQueries({ queryKey }))),
  });
}
