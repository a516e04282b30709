// The inspector: what an agent was given, what was cut and why, and how full its conversation is.
import { useQuery } from "@tanstack/react-query";
import { Layers } from "lucide-react";
import type { ReactNode } from "react";
import { follow, runPath } from "@/components/client/http";
import { useRunUrl } from "@/components/client/use-run-url";
import { Empty } from "@/components/ui/empty";
import { Fold } from "@/components/ui/fold";
import { formatCount } from "@/components/ui/format";
import { Notice } from "@/components/ui/notice";
import { Segments } from "@/components/ui/segments";
import { Bullets, Exact } from "@/components/ui/text";
import { Badge } from "@/components/ui/tone";
import type { Briefing } from "@/server/core/model/context";
import type { Run, Seat } from "@/server/core/model/run";
import { plural } from "@/server/core/text";
import { shownSeats } from "@/server/core/workflow/seats";
import { Unloaded } from "../unloaded";

export function ContextTab({ run, seat }: { run: Run; seat: Seat }) {
  const runUrl = useRunUrl(run.id);
  const query = useQuery({
    queryKey: ["run", run.id, "context", seat.id],
    queryFn: () => follow<Briefing>(runPath(run.id, "seats", seat.id, "context")),
  });
  const segments = shownSeats(run).map(({ id }) => ({
    href: runUrl({ tab: "context", seat: id }),
    current: id === seat.id,
    label: id,
  }));
  return (
    <>
      <div className="flex min-h-9 shrink-0 items-center border-b px-2.5 py-1">
        <Segments label="Seats" segments={segments} />
      </div>
      <Unloaded query={query} what="the context" />
      {query.data?.task && <Inspector run={run} seat={seat} briefing={query.data} />}
      {query.data?.task === "" && (
        <Empty icon={Layers} title={`${seat.id} has been given nothing${run.endedAt ? "" : " yet"}`}>
          An agent gets its role, its task and the project's layers when it first has work.
        </Empty>
      )}
    </>
  );
}

const STATES = { included: ["good", "Included"], cut: ["warn", "Cut"], "left-out": ["quiet", "Left out"] } as const;

function Inspector({ run, seat, briefing }: { run: Run; seat: Seat; briefing: Briefing }) {
  const { layers, findings, breaches, role, task } = briefing;
  const { budget, compactAt } = run.project.context;
  const { fullness, compactions } = seat;
  const unknown = run.rehearsal ? "A rehearsal uses no tokens." : "Unknown until its model next answers.";
  const level = compactAt && !run.rehearsal ? `Compacted at ${compactAt}%.` : null;
  return (
    <div className="flex min-h-0 flex-1 flex-col gap-4 overflow-y-auto p-4">
      <div className="grid gap-x-6 gap-y-3 sm:grid-cols-2">
        <Gauge name="Conversation" used={fullness?.tokens} of={fullness?.window}>
          {[!fullness && unknown, level, compactions > 0 && `${plural(compactions, "compaction")} so far.`]
            .filter(Boolean)
            .join(" ")}
        </Gauge>
        <Gauge name="Layers" used={layers.reduce((sum, { tokens }) => sum + tokens, 0)} of={budget}>
          Estimated. Add layers under <code>context</code> in <code>.muster/muster.yaml</code>.
        </Gauge>
      </div>
      {findings.length + breaches.length > 0 && (
        <Notice tone="warn">
          <p className="font-medium">The gardener found</p>
          <Bullets
            items={[...findings, ...breaches.map(({ rule, severity, detail }) => `${detail} (${rule}, ${severity})`)]}
          />
        </Notice>
      )}
      <ul aria-label="Layers" className="divide-y rounded-md border">
        <Row name="Role" why="From Muster and the team's file. No budget cuts it." text={role} state="included" />
        <Row
          name="Goal and task"
          why="No budget cuts it, and it is restored after a compaction."
          text={task}
          state="included"
        />
        {layers.map(({ name, source, why, text, state, tokens }) => (
          <Row key={name} name={name} why={`From ${source}. ${why}`} text={text} state={state} tokens={tokens} />
        ))}
      </ul>
    </div>
  );
}

function Row({
  name,
  why,
  text,
  state,
  tokens,
}: {
  name: string;
  why: string;
  text: string;
  state: keyof typeof STATES;
  tokens?: number;
}) {
  const [tone, label] = STATES[state];
  const aside = (
    <>
      {tokens ? plural(tokens, "token") : null} <Badge tone={tone}>{label}</Badge>
    </>
  );
  return (
    <li className="px-3 py-2">
      {text ? (
        <Fold title={name} aside={aside}>
          <pre className="written rounded-md bg-sunken px-3 py-2 text-xs">
            <Exact text={text} />
          </pre>
        </Fold>
      ) : (
        <p className="flex justify-between gap-2 pl-5 font-medium text-muted">
          <span className="truncate">{name}</span> {aside}
        </p>
      )}
      <p className="written mt-0.5 pl-5 text-muted text-xs">{why}</p>
    </li>
  );
}

function Gauge({
  name,
  used,
  of,
  children,
}: {
  name: string;
  used: number | undefined;
  of: number | undefined;
  children: ReactNode;
}) {
  const isKnown = used !== undefined && of !== undefined;
  return (
    <div className="flex flex-col gap-1 text-xs">
      <p className="flex justify-between gap-2">
        <span className="font-medium text-sm">{name}</span>{" "}
        <span className="tabular-nums">{isKnown && `${formatCount(used)} of ${formatCount(of)} tokens`}</span>
      </p>
      <div aria-hidden className="h-1 overflow-hidden rounded-full bg-line">
        {isKnown && (
          <div className="h-full bg-accent" style={{ width: `${Math.min(100, (100 * used) / (of || 1))}%` }} />
        )}
      </div>
      <p className="text-muted">{children}</p>
    </div>
  );
}
