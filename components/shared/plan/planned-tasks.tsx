// The tasks of a plan, with all that approving it binds the agents to, and every command that it lets Muster run.

import { Fragment } from "react";
import { CodeBlock, Exact, Ticked } from "@/components/ui/text";
import { Badge } from "@/components/ui/tone";
import type { TaskSpec } from "@/server/core/model/task";

export function PlannedTasks({ tasks }: { tasks: TaskSpec[] }) {
  return (
    <ol aria-label="Planned tasks" className="@container divide-y rounded-md border">
      {tasks.map((task) => (
        <PlannedTask key={task.id} {...task} />
      ))}
    </ol>
  );
}

function PlannedTask({ id, title, type, agent, dependsOn, verify, ...contract }: TaskSpec) {
  const fields: Record<keyof typeof contract, [string, string[]]> = {
    files: ["Files", [contract.files.join(", ")]],
    expected: ["Expected", contract.expected],
    must: ["Must", contract.must],
    mustNot: ["Must Not", contract.mustNot],
    tools: ["Tools", [contract.tools.join(", ")]],
    context: ["Context", [contract.context]],
    output: ["Output", [contract.output]],
  };
  return (
    <li className="grid @3xl:grid-cols-2 items-start gap-x-4 gap-y-1.5 px-3 py-2">
      <div className="flex min-w-0 flex-col gap-0.5">
        <p className="written font-medium">
          <code className="mr-1 font-normal text-muted text-xs">{id}</code> <Ticked text={title} />
        </p>
        <p className="wrap-anywhere text-muted text-xs">
          <Badge>{type}</Badge>{" "}
          {[agent, dependsOn.length > 0 ? `after ${dependsOn.join(", ")}` : "no dependencies"]
            .filter(Boolean)
            .join(" · ")}
        </p>
        <dl className="grid grid-cols-[4rem_minmax(0,1fr)] gap-x-2 text-xs">
          {Object.values(fields).map(
            ([label, lines]) =>
              lines.some(Boolean) && (
                <Fragment key={label}>
                  <dt className="text-muted">{label}</dt>
                  <dd className="written">
                    <Ticked exact text={lines.join("\n")} />
                  </dd>
                </Fragment>
              ),
          )}
        </dl>
      </div>
      {verify ? (
        <CodeBlock whole>
          <Exact text={verify} />
        </CodeBlock>
      ) : (
        type !== "decision" && <p className="text-muted text-xs">No Verify commands</p>
      )}
    </li>
  );
}
