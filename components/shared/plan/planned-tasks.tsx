// The tasks of a plan, with every command that approving it lets Muster run.

import { CodeBlock, Exact, Ticked } from "@/components/ui/text";
import { Badge } from "@/components/ui/tone";
import type { TaskSpec } from "@/server/core/model/task";

export function PlannedTasks({ tasks }: { tasks: TaskSpec[] }) {
  return (
    <ol aria-label="Planned tasks" className="@container divide-y rounded-md border">
      {tasks.map(({ id, title, type, agent, dependsOn, files, expected, verify }) => (
        <li key={id} className="grid @3xl:grid-cols-2 items-start gap-x-4 gap-y-1.5 px-3 py-2">
          <div className="flex min-w-0 flex-col gap-0.5">
            <p className="written font-medium">
              <code className="mr-1 font-normal text-muted text-xs">{id}</code> <Ticked text={title} />
            </p>
            <p className="wrap-anywhere text-muted text-xs">
              <Badge>{type}</Badge>{" "}
              {[agent, dependsOn.length > 0 ? `after ${dependsOn.join(", ")}` : "no dependencies", files.join(", ")]
                .filter(Boolean)
                .join(" · ")}
            </p>
            {expected.length > 0 && <p className="written text-muted text-xs">Expected: {expected.join("; ")}</p>}
          </div>
          {verify ? (
            <CodeBlock whole>
              <Exact text={verify} />
            </CodeBlock>
          ) : (
            type !== "decision" && <p className="text-muted text-xs">No Verify commands</p>
          )}
        </li>
      ))}
    </ol>
  );
}
