// What the factories' pages read. Any run's event refreshes it.
import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { pageQuery } from "@/server/core/api/inputs";
import type { FactoryView } from "@/server/core/api/views";
import type { BatchView } from "@/server/core/model/batch";
import { follow, post } from "../client/http";
import { address } from "../client/urls";

/** A row whose launch is refused makes no event. */
const RUNNING_MS = 2000;

export const PER_PAGE = { runs: 20, batches: 5 };

/** `page` is that of each factory's runs. The form stays on the screen while another page loads. */
export function useFactories(repo: string | undefined, page = 1) {
  return useQuery({
    queryKey: ["factories", "of", repo, page],
    queryFn: () => follow<FactoryView[]>(address("/api/factories", { repo, ...pageQuery(page, PER_PAGE.runs) })),
    enabled: Boolean(repo),
    placeholderData: (last, query) => (query?.queryKey[2] === repo ? last : undefined),
  });
}

export function useBatches(repo: string, factory: string, page: number) {
  const path = address("/api/batches", { repo, factory, ...pageQuery(page, PER_PAGE.batches) });
  return useQuery({ queryKey: ["factories", "batches", path], queryFn: () => follow<BatchView[]>(path) });
}

export function useBatch(id: string) {
  return useQuery({
    queryKey: ["factories", "batch", id],
    queryFn: () => follow<BatchView>(`/api/batches/${encodeURIComponent(id)}`),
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
