// The entries that a search has found, newest first. Choosing one shows it in its place.
import type { Conversation } from "@/server/core/api/conversation";
import { headingOf } from "@/server/core/api/conversation-text";
import { plain } from "@/server/core/text";
import { timeOf } from "./entry";

type Props = { found: Conversation; words: string; seat: string; onChoose: (id: string) => void };

export function Matches({ found: { entries, matches, total }, words, seat, onChoose }: Props) {
  return (
    <section aria-label="Matches" className="mx-auto w-full max-w-4xl p-2">
      <p role="status" className="px-1.5 py-1 text-muted text-xs">
        Found in {matches.toLocaleString("en")} of {total.toLocaleString("en")} entries
        {matches > entries.length ? `; these are the latest ${entries.length}` : ", newest first"}
      </p>
      {entries.toReversed().map((entry) => (
        <button
          key={entry.id}
          type="button"
          className="-outline-offset-2 block w-full rounded-md px-1.5 py-1.5 text-left hover:bg-sunken"
          onClick={() => onChoose(entry.id)}
        >
          <span className="flex gap-3 text-muted text-xs">
            <span className="min-w-0 flex-1 truncate">{plain(headingOf(entry, seat))}</span>
            {timeOf(entry)}
          </span>
          <Marked text={plain(entry.found ?? "")} words={words} />
        </button>
      ))}
    </section>
  );
}

function Marked({ text, words }: { text: string; words: string }) {
  const at = text.toLowerCase().indexOf(words.toLowerCase());
  const [start, end] = at < 0 ? [0, 0] : [at, at + words.length];
  return (
    <span className="wrap-anywhere line-clamp-3">
      {text.slice(0, start)}
      <mark className="rounded-sm bg-amber-400/25 text-ink">{text.slice(start, end)}</mark>
      {text.slice(end)}
    </span>
  );
}
