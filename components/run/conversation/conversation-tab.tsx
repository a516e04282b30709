// A seat's conversation, with its search and a box for steering the agent.
import { EyeOff, MessagesSquare, Search } from "lucide-react";
import { useState } from "react";
import { Empty, Loading } from "@/components/ui/empty";
import { Input } from "@/components/ui/field";
import { Failure } from "@/components/ui/notice";
import { useSettled } from "@/components/ui/use-settled";
import { WITHHELD } from "@/server/core/api/conversation-text";
import type { Run, Seat } from "@/server/core/model/run";
import { activity } from "@/server/core/workflow/activity";
import { SeatBar } from "../terminal/seat-bar";
import { EntryList } from "./entry-list";
import { Matches } from "./matches";
import { useConversation, useSearch } from "./queries";
import { SteerBox } from "./steer-box";

export function ConversationTab({ run, seat }: { run: Run; seat: Seat }) {
  return <SeatConversation key={seat.id} run={run} seat={seat} />;
}

function SeatConversation({ run, seat }: { run: Run; seat: Seat }) {
  const { data, error, refetch } = useConversation(run, seat.id);
  const [typed, setTyped] = useState("");
  const [chosen, setChosen] = useState<string>();
  const settled = useSettled(typed.trim());
  const words = typed.trim() && settled;
  const search = useSearch(run.id, seat.id, words, data?.cursor);
  const show = (id: string | undefined) => {
    setChosen(id);
    setTyped("");
  };
  return (
    <div className="flex min-h-0 flex-1 flex-col">
      <SeatBar run={run} seat={seat} tab="conversation">
        <Input
          type="search"
          aria-label="Search the conversation"
          placeholder="Search"
          maxLength={200}
          className="h-6! max-w-56 flex-1 basis-20 text-xs"
          value={typed}
          onChange={({ target }) => setTyped(target.value)}
          onKeyDown={({ key }) => key === "Escape" && show(undefined)}
        />
      </SeatBar>
      {data?.withheld && (
        <p role="note" className="flex shrink-0 gap-2 border-b bg-page px-3 py-2 text-muted text-xs">
          <EyeOff aria-hidden className="mt-0.5 size-3.5 shrink-0" /> {WITHHELD[data.withheld]}
        </p>
      )}
      {(error ?? search.error) && (
        <div className="shrink-0 p-3">
          <Failure error={error ?? search.error} retry={error ? refetch : search.refetch} />
        </div>
      )}
      <div className="relative flex min-h-0 flex-1 flex-col overflow-y-auto">
        {(words ? search.isPending : !data && !error) && <Loading what="the conversation" />}
        {words && search.data?.matches === 0 && (
          <Empty icon={Search} title="No entry holds that text">
            The search covers all entries of {seat.id}, with their folded results. Try fewer words.
          </Empty>
        )}
        {words && search.data && search.data.matches > 0 && (
          <Matches found={search.data} words={words} seat={seat.id} onChoose={show} />
        )}
        {!words && data?.total === 0 && (
          <Empty icon={MessagesSquare} title={`${seat.id} has no conversation${run.endedAt ? "" : " yet"}`}>
            {activity(run, seat).label}.{!run.endedAt && " Its conversation appears here once it is given work."}
          </Empty>
        )}
        {!words && data && data.total > 0 && <EntryList run={run} seat={seat} entries={data.entries} chosen={chosen} />}
      </div>
      <SteerBox run={run} seat={seat} />
    </div>
  );
}
