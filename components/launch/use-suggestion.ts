// The suggestion for a goal: the rules' as it is typed, and a model's once it is written, if the owner wants that.
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { type Suggestion, suggest } from "@/server/core/api/suggestion";
import type { LaunchPreview } from "@/server/core/api/views";
import { post } from "../client/http";
import { useSettings } from "../shared/settings/use-settings";
import { useSettled } from "../ui/use-settled";

/** `onWritten` is for when the owner leaves the goal's field. A rehearsal reaches no model, here either. */
export function useSuggestion(text: string, preview: LaunchPreview | undefined, rehearsing: boolean) {
  const goal = text.trim();
  const settled = useSettled(goal);
  const [written, setWritten] = useState("");
  const repo = preview?.repo.root;
  const wantsModel = useSettings().data?.suggestByModel === true && !rehearsing;
  const enabled = wantsModel && repo !== undefined && goal !== "" && goal === written;
  const asked = useQuery({
    queryKey: ["suggestion", repo, goal],
    queryFn: () => post<Suggestion | null>("/api/suggestion", { repo, goal }),
    enabled,
    // Each fetch is paid for, so nothing that refreshes the page's other queries may repeat it.
    staleTime: "static",
    retry: false,
  });
  const byModel = wantsModel && asked.data?.by === "model" ? asked.data : null;
  return {
    suggestion: byModel ?? suggest(settled, preview?.teams ?? []),
    note: asked.isFetching ? "Asking the model…" : enabled && !byModel ? "The model gave no usable answer." : null,
    onWritten: () => setWritten(goal),
  };
}
