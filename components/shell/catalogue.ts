// The teams, factories and batches that the palette finds.

import { useQuery } from "@tanstack/react-query";
import { Factory, Layers, type LucideIcon, Users } from "lucide-react";
import type { FactoryView, TeamFile } from "@/server/core/api/views";
import type { BatchView } from "@/server/core/model/batch";
import { plain } from "@/server/core/text";
import { useAccess } from "../client/access";
import { get } from "../client/http";
import { address, batchUrl, factoriesUrl, teamsUrl } from "../client/urls";
import { useRepo } from "../client/use-repo";
import { folderName } from "../ui/format";

const LATEST_BATCHES = "20";

type Found = { label: string; detail: string; icon: LucideIcon; href: string };

/** Read once each time that the palette opens. A folder that is no repository has none. */
function useList<Item>(path: string, enabled = true): Item[] {
  return useQuery({ queryKey: ["catalogue", path], queryFn: () => get<Item[]>(path), gcTime: 0, enabled }).data ?? [];
}

export function useCatalogue(): [heading: string, entries: Found[]][] {
  const repo = useRepo();
  const { isLimited } = useAccess();
  const teams = useList<TeamFile>(address("/api/teams", { repo }), !isLimited);
  const factories = useList<FactoryView>(address("/api/factories", { repo, limit: "0" }), !isLimited);
  const batches = useList<BatchView>(address("/api/batches", { limit: LATEST_BATCHES }));
  return [
    [
      "Teams",
      teams.map(({ name, file }) => ({
        label: name,
        detail: "Team",
        icon: Users,
        href: teamsUrl({ repo, team: file ?? name }),
      })),
    ],
    [
      "Factories",
      factories.map(({ name }) => ({
        label: name,
        detail: "Factory",
        icon: Factory,
        href: factoriesUrl({ repo, name }),
      })),
    ],
    [
      "Batches",
      batches.map(({ id, file, factory }) => ({
        label: plain(file),
        detail: `Batch of ${folderName(factory)}`,
        icon: Layers,
        href: batchUrl(id),
      })),
    ],
  ];
}
