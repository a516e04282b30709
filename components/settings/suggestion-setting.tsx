// Whether a model, in place of the rules, makes the launch form's suggestion.

import { useMutation, useQueryClient } from "@tanstack/react-query";
import { AGENT_PROGRAMS } from "@/server/core/model/agent-programs";
import { DEFAULT_RUNTIME } from "@/server/core/model/team";
import { post } from "../client/http";
import { useSettings } from "../shared/settings/use-settings";
import { Failure } from "../ui/notice";
import { Setting } from "./setting";

export function SuggestionSetting() {
  const client = useQueryClient();
  const { data } = useSettings();
  const save = useMutation({
    mutationFn: (suggestByModel: boolean) => post("/api/settings/suggestions", { suggestByModel }),
    onSettled: () => client.invalidateQueries({ queryKey: ["settings"] }),
  });
  return (
    <div className="flex flex-col gap-2">
      <div className="card">
        <Setting
          title="Ask a model"
          about={`Sends the goal and your teams' descriptions to ${AGENT_PROGRAMS[DEFAULT_RUNTIME].title}'s default model when you leave the goal field. Each call is small, and counts against no run's limits.`}
          on={data?.suggestByModel ?? false}
          disabled={!data}
          trial={null}
          onChange={save.mutate}
        />
      </div>
      <Failure error={save.error} />
    </div>
  );
}
