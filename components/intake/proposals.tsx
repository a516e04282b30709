// The list of proposals, and the one that is open: its team, what changed on the way, and Accept.
import { useMutation, useQueryClient } from "@tanstack/react-query";
import clsx from "clsx";
import { useState } from "react";
import type { Proposal } from "@/server/core/api/intake";
import { Team } from "@/server/core/model/team";
import { post } from "../client/http";
import { launchUrl } from "../client/urls";
import { TeamMap } from "../shared/map/team-map";
import { Button, ButtonLink } from "../ui/button";
import { Field, Form, Input } from "../ui/field";
import { Fold } from "../ui/fold";
import { Failure } from "../ui/notice";
import { Bullets, CodeBlock } from "../ui/text";
import { ToneIcon } from "../ui/tone";

type Saved = { repo: string; name: string; path: string };

export function Proposals({ proposals, repo: first }: { proposals: Proposal[]; repo: string }) {
  const [open, setOpen] = useState(0);
  const [repo, setRepo] = useState(first);
  const [saved, setSaved] = useState<Record<number, Saved>>({});
  const proposal = proposals[open];
  const section = (title: string, isFactory: boolean) => {
    const some = [...proposals.entries()].filter(([, { factory }]) => Boolean(factory) === isFactory);
    if (some.length === 0) return null;
    return (
      <div>
        <h2 className="mb-1 px-2 font-medium text-muted text-xs">{title}</h2>
        {some.map(([index, { name }]) => (
          <button
            key={index}
            type="button"
            aria-current={index === open}
            onClick={() => setOpen(index)}
            className={clsx(
              "flex h-8 w-full items-center gap-2 rounded-md px-2 text-left",
              index === open ? "bg-ink/6" : "hover:bg-sunken",
            )}
          >
            <span className="flex-1 truncate font-medium">{name}</span>{" "}
            {saved[index] && <span className="text-muted text-xs">Saved</span>}
          </button>
        ))}
      </div>
    );
  };
  return (
    <div className="grid grid-cols-1 items-start gap-4 md:grid-cols-[13rem_minmax(0,1fr)]">
      <nav aria-label="Proposals" className="flex max-h-[70vh] flex-col gap-4 overflow-y-auto">
        {section("Teams", false)}
        {section("Factories", true)}
      </nav>
      {proposal && (
        <article key={open} aria-label={proposal.name} className="card divide-y overflow-hidden">
          <Preview proposal={proposal} />
          <Accept
            proposal={proposal}
            repo={repo}
            saved={saved[open]?.repo === repo.trim() ? saved[open] : undefined}
            onRepo={setRepo}
            onSaved={(one) => setSaved((all) => ({ ...all, [open]: one }))}
          />
        </article>
      )}
    </div>
  );
}

function Preview({ proposal: { name, description, team: written, factory, notes, sources } }: { proposal: Proposal }) {
  const team = Team.parse(written);
  const inputs = Object.keys(factory?.inputs ?? {});
  return (
    <>
      <header className="wrap-anywhere px-4 py-3">
        <h3 className="font-semibold">{name}</h3>
        <p className="text-muted">{description}</p>
      </header>
      <div className="grid grid-cols-1 lg:grid-cols-2">
        <div className="flex min-w-0 flex-col gap-3 p-4">
          {factory && (
            <Fold title="Goal" aside={inputs.length > 0 ? `Inputs: ${inputs.join(", ")}` : "No inputs"} open>
              <CodeBlock>{String(factory.goal)}</CodeBlock>
            </Fold>
          )}
          {notes.length > 0 && (
            <Fold title="What was added or changed" open>
              <Bullets items={notes} />
            </Fold>
          )}
          <Fold title="Sources" aside={sources.length} open={sources.length <= 8}>
            <Bullets items={sources.map((path) => `\`${path}\``)} />
          </Fold>
          <Fold title="Prompts">
            {Object.entries(team.agents).map(([agent, { prompt }]) => (
              <Fold key={agent} title={agent} className="pl-5">
                <CodeBlock whole>{prompt ?? "Only Muster's own prompt for its mode."}</CodeBlock>
              </Fold>
            ))}
          </Fold>
        </div>
        <div className="flex min-h-64 flex-col overflow-auto bg-page max-lg:border-t lg:border-l">
          <TeamMap team={team} />
        </div>
      </div>
    </>
  );
}

type AcceptProps = {
  proposal: Proposal;
  repo: string;
  saved: Saved | undefined;
  onRepo: (repo: string) => void;
  onSaved: (saved: Saved) => void;
};

function Accept({ proposal: { name: proposed, team, factory }, repo, saved, onRepo, onSaved }: AcceptProps) {
  const client = useQueryClient();
  const [name, setName] = useState(saved?.name ?? proposed);
  const accept = useMutation({
    mutationFn: async () => {
      const chosen = { repo: repo.trim(), name: name.trim() };
      const rename = (content: object) => ({ ...content, name: chosen.name });
      const body = { repo: chosen.repo, team: rename(team), factory: factory && rename(factory) };
      onSaved({ ...chosen, ...(await post<{ path: string }>("/api/intake/accept", body)) });
      void client.invalidateQueries();
    },
  });
  const done = saved?.name === name.trim() ? saved : undefined;
  return (
    <Form className="flex flex-col gap-3 p-4" onSubmit={() => accept.mutate()}>
      <div className="grid grid-cols-1 items-end gap-2 sm:grid-cols-[12rem_minmax(0,1fr)_auto]">
        <Field label="Name">
          {(control) => <Input {...control} value={name} onChange={({ target }) => setName(target.value)} />}
        </Field>
        <Field label="Save in repository">
          {(control) => <Input {...control} code value={repo} onChange={({ target }) => onRepo(target.value)} />}
        </Field>
        <Button
          type="submit"
          look="primary"
          disabled={accept.isPending || Boolean(done) || !repo.trim() || !name.trim()}
        >
          Accept
        </Button>
      </div>
      <Failure error={accept.error} />
      {done && (
        <div role="status" className="flex flex-wrap items-center gap-2">
          <ToneIcon tone="good" />
          <span className="wrap-anywhere flex-1">
            Saved as <span className="font-mono text-xs">{done.path}</span>, and not committed.
          </span>
          {!factory && (
            <ButtonLink small href={launchUrl({ repo: done.repo, team: done.name })}>
              Launch a run
            </ButtonLink>
          )}
        </div>
      )}
    </Form>
  );
}
