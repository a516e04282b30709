// The owner's choices for a pull request, at a launch and on the run's page.
import { Field, Input } from "@/components/ui/field";
import { Fold } from "@/components/ui/fold";
import { TickBox } from "@/components/ui/tick-box";
import { DEFAULT_ROUNDS, type PullRequestChoices, type PullRequestRoute } from "@/server/core/model/forge";

type Props = {
  choices: PullRequestChoices;
  onChange: (choices: PullRequestChoices) => void;
  /** What an empty field comes to, if that is known. */
  route?: PullRequestRoute | null | undefined;
  /** An open pull request keeps its branches, and whether it is a draft. */
  isOpen?: boolean;
};

const PLACES = [
  { key: "branch", label: "Branch", usual: "muster/{run}", hint: "May have {run}, {issue} and {title}." },
  { key: "base", label: "Into", usual: "the run's target", hint: "The branch that it is merged into." },
  { key: "remote", label: "Remote", usual: "origin", hint: "The git remote that gets the pull request." },
  { key: "fork", label: "Fork", usual: "none", hint: "The git remote that gets the branch." },
] as const;

/** `choices` is undefined while the run is to open none. It can be sent as a launch's `pr`. */
export function PullRequestOption({
  choices,
  onChange,
}: {
  choices: PullRequestChoices | undefined;
  onChange: (choices: PullRequestChoices | undefined) => void;
}) {
  return (
    <div className="flex flex-col gap-2">
      <TickBox
        value="pr"
        picked={choices ? ["pr"] : []}
        onChange={(picked) => onChange(picked.length > 0 ? { follow: true } : undefined)}
      >
        <span className="font-medium">Open a pull request</span>{" "}
        <span className="block text-muted text-xs">When the work ships, Muster pushes it under your name.</span>
      </TickBox>
      {choices && (
        <div className="ml-5.5">
          <PullRequestFields choices={choices} onChange={onChange} />
        </div>
      )}
    </div>
  );
}

export function PullRequestFields({ choices, onChange, route, isOpen }: Props) {
  const tick = (key: "follow" | "draft" | "signoff") => ({
    value: key,
    picked: choices[key] ? [key] : [],
    onChange: (picked: string[]) => onChange({ ...choices, [key]: picked.length > 0 }),
  });
  return (
    <div className="flex flex-col gap-2">
      <TickBox {...tick("follow")}>
        Follow it through{" "}
        <span className="block text-muted text-xs">
          Failed CI, conflicts and comments by people with write access go to the team. Muster proves the result, pushes
          it and answers.
        </span>
      </TickBox>
      {choices.follow && (
        <div className="ml-5.5 flex items-center gap-2 text-muted">
          <span aria-hidden>Rounds before Muster asks you</span>
          <Input
            aria-label="Rounds before Muster asks you"
            type="number"
            min={0}
            max={999}
            className="w-18 text-ink"
            placeholder={`${DEFAULT_ROUNDS}`}
            value={choices.rounds ?? ""}
            onChange={({ target }) => onChange({ ...choices, rounds: target.value ? Number(target.value) : undefined })}
          />
        </div>
      )}
      {!isOpen && <TickBox {...tick("draft")}>As a draft</TickBox>}
      <TickBox {...tick("signoff")}>
        Sign off the commits <span className="ml-1 text-muted text-xs">For a DCO check.</span>
      </TickBox>
      {!isOpen && (
        <Fold title="Branches and remotes">
          <div className="grid grid-cols-[repeat(auto-fit,minmax(13rem,1fr))] gap-3">
            {PLACES.map(({ key, label, usual, hint }) => (
              <Field key={key} label={label} hint={hint}>
                {(control) => (
                  <Input
                    {...control}
                    code
                    placeholder={route?.[key] ?? usual}
                    value={choices[key] ?? ""}
                    onChange={({ target }) => onChange({ ...choices, [key]: target.value.trim() || undefined })}
                  />
                )}
              </Field>
            ))}
          </div>
        </Fold>
      )}
    </div>
  );
}
