// One team: its YAML, checked as it is typed, beside its topology.
import { useMutation, useQueryClient } from "@tanstack/react-query";
import clsx from "clsx";
import { Copy, Network } from "lucide-react";
import { type KeyboardEvent, useState } from "react";
import { post } from "../client/http";
import { launchUrl } from "../client/urls";
import { TeamMap } from "../shared/map/team-map";
import { Button, ButtonLink } from "../ui/button";
import { Dialog } from "../ui/dialog";
import { Empty, Loading } from "../ui/empty";
import { LineEditor } from "../ui/line-editor";
import { CauseAndFix, Failure, Notice } from "../ui/notice";
import { StatusLine } from "../ui/tone";
import { copyOf, type Draft, type TeamEntry } from "./team-entries";
import { useCheck } from "./use-check";

type Props = {
  repo: string;
  entry: TeamEntry;
  onDraft: (draft: Draft | null) => void;
  onCopy: (source: string) => void;
  onSaved: (file: string) => void;
};

export function TeamEditor({ repo, entry: { name, builtIn, saved, draft }, onDraft, onCopy, onSaved }: Props) {
  const client = useQueryClient();
  const source = draft?.source ?? saved?.source ?? "";
  const was = saved ? (draft?.was ?? saved.source) : null;
  const { team, fault, error } = useCheck(repo, source, saved);
  const [discarding, setDiscarding] = useState(false);
  const save = useMutation({
    mutationFn: (source: string) => post<{ file: string }>("/api/teams", { repo, source, file: saved?.file, was }),
    onSettled: async (answer) => {
      await Promise.all([["teams"], ["launch"]].map((queryKey) => client.invalidateQueries({ queryKey })));
      if (answer) onSaved(answer.file);
    },
  });
  const outdated = !save.isPending && saved && was !== saved.source;
  const maySave = draft !== undefined && !outdated && !save.isPending;
  const edit = (text: string) => {
    save.reset();
    onDraft(text === saved?.source ? null : { source: text, was });
  };
  const saveByKey = (event: KeyboardEvent) => {
    if (!(event.ctrlKey || event.metaKey) || !["s", "Enter"].includes(event.key)) return;
    event.preventDefault();
    if (maySave) save.mutate(source);
  };
  return (
    <section aria-label={`Team ${name}`} className="card overflow-hidden">
      <header className="flex flex-wrap items-center gap-2 border-b px-4 py-2.5">
        <div className="min-w-0 flex-1 basis-48">
          <h2 className="truncate font-semibold">{name}</h2>
          <p className="truncate text-muted text-xs">
            {builtIn ? "Built in. Copy it to change it." : saved ? `.muster/teams/${saved.file}` : "Not saved yet"}
          </p>
        </div>
        {draft ? (
          <Button look="quiet" onClick={() => setDiscarding(true)}>
            Discard
          </Button>
        ) : (
          saved?.team && <ButtonLink href={launchUrl({ repo, team: name })}>Use in a run</ButtonLink>
        )}
        {builtIn && saved ? (
          <Button look="primary" onClick={() => onCopy(copyOf(saved))}>
            <Copy aria-hidden /> Copy to this project
          </Button>
        ) : (
          <Button look="primary" disabled={!maySave || fault !== null} onClick={() => save.mutate(source)}>
            Save
          </Button>
        )}
      </header>
      <div className="grid grid-cols-1 lg:h-[max(26rem,100dvh-14.5rem)] lg:grid-cols-2">
        <div className="flex min-h-0 flex-col">
          <LineEditor
            aria-label="Team as YAML"
            autoFocus={!saved}
            readOnly={builtIn || save.isPending}
            className="-outline-offset-1 min-h-0 flex-1 outline-accent focus-within:outline"
            value={source}
            fault={fault && { line: fault.line, cause: fault.error }}
            onChange={edit}
            onKeyDown={saveByKey}
          />
          <div className="flex flex-col gap-2 border-t bg-page p-3 text-xs">
            {outdated && (
              <Notice tone="warn">
                The file has changed since you began.{" "}
                <button
                  type="button"
                  className="link underline"
                  onClick={() => {
                    save.reset();
                    onDraft({ source, was: saved.source });
                  }}
                >
                  Keep my text
                </button>{" "}
                to save over it, or discard yours.
              </Notice>
            )}
            {fault ? (
              <Notice tone="bad">
                <CauseAndFix cause={fault.line ? `Line ${fault.line}: ${fault.error}` : fault.error} fix={fault.fix} />
              </Notice>
            ) : error || (save.error && !outdated) ? (
              <Failure error={save.error ?? error} />
            ) : draft ? (
              <StatusLine tone="quiet" text="Not saved. This browser keeps your text until you save or discard it." />
            ) : (
              <StatusLine tone="good" text={builtIn ? "No errors." : "Saved, with no errors."} />
            )}
          </div>
        </div>
        <section
          aria-label="Topology"
          // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
          tabIndex={0}
          className={clsx(
            "flex min-h-64 flex-col -outline-offset-2 overflow-auto bg-page max-lg:border-t lg:border-l",
            team && fault && "grayscale",
          )}
        >
          {team && fault && <p className="px-4 pt-3 text-muted text-xs">As it was before the error.</p>}
          {team ? (
            <TeamMap team={team} />
          ) : fault || error ? (
            <Empty icon={Network} title="Nothing to draw yet">
              The agents appear here once the text has no error.
            </Empty>
          ) : (
            <Loading what="the topology" />
          )}
        </section>
      </div>
      {discarding && (
        <Dialog
          title="Discard your text?"
          confirm={{ label: "Discard it", look: "danger", disabled: false }}
          error={null}
          onConfirm={() => {
            setDiscarding(false);
            save.reset();
            onDraft(null);
          }}
          onClose={() => setDiscarding(false)}
        >
          <p className="text-muted">{saved ? "The file stays as it was last saved." : "This team was never saved."}</p>
        </Dialog>
      )}
    </section>
  );
}
