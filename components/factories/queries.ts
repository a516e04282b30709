// What the factories' pages read. Any run's event refreshes it.
import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import type { FactoryView } from "@/server/core/api/views";
import type { BatchView } from "@/server/core/model/batch";
import { get, post } from "../client/http";
import { address } from "../client/urls";

/** A row whose launch is refused makes no event. */
const RUNNING_MS = 2000;

export function useFactories(repo: string | undefined) {
  return useQuery({
    queryKey: ["factories", "of", repo],
    queryFn: () => get<FactoryView[]>(address("/api/factories", { repo })),
    enabled: Boolean(repo),
  });
}

export function useBatches() {
  return useQuery({ queryKey: ["factories", "batches"], queryFn: () => get<BatchView[]>("/api/batches") });
}

export function useBatch(id: string) {
  return useQuery({
    queryKey: ["factories", "batch", id],
    queryFn: () => get<BatchView>(`/api/batches/${encodeURIComponent(id)}`),
    refetchInterval: ({ state }) => state.data?.state === "running" && RUNNING_MS,
  });
}

export function useBatchCommand(id: string, verb: "retry" | "stop") {
  const client = useQueryClient();
  return useMutation({
    mutationFn: (body: object) => post(`/api/batches/${id}/${verb}`, body),
    onSettled: () => client.invalidateQueries({ queryKey: ["factories"] }),
  });
}
