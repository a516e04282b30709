// The launch form: a repository, a goal and a team, with the set-up and checks that were detected.

import { useMutation } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import type { LaunchInput } from "@/server/core/api/inputs";
import type { Suggestion } from "@/server/core/api/suggestion";
import { withoutAttachments } from "@/server/core/model/attachment";
import type { PullRequestChoices } from "@/server/core/model/forge";
import { plannerOf } from "@/server/core/plan/planning";
import { post } from "../client/http";
import { useLaunchPreview, useRuntimes } from "../client/queries";
import { queueUrl, runUrl } from "../client/urls";
import { AttachingTextArea, useIsAttaching } from "../shared/attachments/attaching-text-area";
import { NO_PRE_APPROVAL, PreApproveFields, readPreApproval } from "../shared/launch/pre-approve";
import { Prepared, usePrepare } from "../shared/launch/prepare";
import { isUsable } from "../shared/launch/programs";
import { PullRequestOption } from "../shared/launch/pull-request-fields";
import { budgetFaults } from "../shared/limits/budget-fields";
import { useQueueCommand } from "../shared/queue/queries";
import { Button } from "../ui/button";
import { Field, Form, Input } from "../ui/field";
import { Failure } from "../ui/notice";
import { TickBox } from "../ui/tick-box";
import { clearDrafts, useDraft, useHasDrafts, whenSent } from "../ui/use-draft";
import { useSettled } from "../ui/use-settled";
import { AgentFields } from "./agent-fields";
import { AttemptsField } from "./attempts-field";
import { ComputeFields } from "./compute-fields";
import { IssueField, readIssue } from "./issue-field";
import { Loosenings } from "./loosenings";
import { type NetworkDraft, readNetwork, toNetworkDraft } from "./network-draft";
import { NetworkField } from "./network-field";
import { type Draft, faultOfCheck, fromDraft, toDraft } from "./project-draft";
import { ProjectFields } from "./project-fields";
import { RepoField } from "./repo-field";
import { RuntimeStatus } from "./runtime-status";
import { SandboxStatus } from "./sandbox-status";
import { SecondVendorField } from "./second-vendor-field";
import { SuggestionLine } from "./suggestion-line";
import { TeamField } from "./team-field";
import { useSuggestion } from "./use-suggestion";
import { useTeamChoices } from "./use-team-choices";
import { NO_WORK, QuestionBox, readWork, WorkFields } from "./work-fields";

const PART = "flex flex-col gap-4 p-5";

export function LaunchForm({ prefill }: { prefill: { repo: string; goal: string; team: string } }) {
  const router = useRouter();
  // A link that brings a goal has a draft of its own.
  const scope = `launch:${prefill.goal.slice(0, 100).replaceAll("/", " ")}`;
  const hasDraft = useHasDrafts(scope);
  const clear = () => clearDrafts(scope);
  const [repo, setRepo] = useDraft(`${scope}/repo/${prefill.repo}`, prefill.repo);
  const [base, setBase] = useDraft(`${scope}/base/${prefill.repo}`, "");
  const [goal, setGoal] = useDraft(`${scope}/goal`, prefill.goal);
  const [issueText, setIssueText] = useDraft(`${scope}/issueText`, "");
  const [pr, setPr] = useDraft<PullRequestChoices | undefined>(`${scope}/pr`, undefined);
  const [teamName, setTeamName] = useDraft(`${scope}/team/${prefill.team}`, prefill.team);
  const [attempts, setAttempts] = useDraft(`${scope}/attempts`, 1);
  const [rehearsal, setRehearsal] = useDraft(`${scope}/rehearsal`, "");
  const [preApproval, setPreApproval] = useDraft(`${scope}/preApproval`, NO_PRE_APPROVAL);
  const [workDraft, setWorkDraft] = useDraft(`${scope}/workDraft`, NO_WORK);
  const [ticked, setTicked] = useDraft<string[]>(`${scope}/ticked`, []);
  const [edits, setEdits] = useDraft<{ place: string; draft: Draft } | null>(`${scope}/edits`, null);
  const [networkEdits, setNetworkEdits] = useDraft<Record<string, NetworkDraft>>(`${scope}/networkEdits`, {});

  const path = useSettled(repo.trim());
  const revision = useSettled(base.trim());
  const lookup = useLaunchPreview(path, revision);
  const runtimes = useRuntimes();
  const prepare = usePrepare();
  const isAttaching = useIsAttaching();
  const queue = useQueueCommand<LaunchInput>("queue");
  const launch = useMutation({
    mutationFn: (input: LaunchInput) => post<{ id: string }>("/api/runs", input),
    onSuccess: ({ id }) => router.push(runUrl(id)),
  });

  // What was found in one repository is never shown, or launched, under another's path.
  const typing = path !== repo.trim() || revision !== base.trim();
  const preview = typing || lookup.error ? undefined : lookup.data;
  const place = `${preview?.repo.root}/${preview?.repo.folder}`;
  const draft = preview && (edits?.place === place ? edits.draft : toDraft(preview.project));
  const networkDraft = preview && (networkEdits[preview.repo.root] ?? toNetworkDraft(preview));
  const network = preview && networkDraft && readNetwork(networkDraft, preview);
  // No other team stands in for one whose file is broken.
  const isBroken = preview?.brokenTeams.some(({ name }) => name === teamName?.toLowerCase());
  const team = preview?.teams.find(({ name }) => name === teamName) ?? (isBroken ? undefined : preview?.teams[0]);
  const privateBy = preview?.storeBodies === false ? "project" : team?.storeBodies === false ? "team" : null;
  const script = rehearsal.trim();
  const programs = { all: runtimes.data ?? [], rehearsing: script !== "" };
  const words = withoutAttachments(goal);
  const issue = readIssue(issueText);
  const work = readWork(workDraft, issue ? "" : words, team);
  const takesAttempts = team !== undefined && !plannerOf({ team }) && !work.given.question && !work.given.plan;
  const openOracles = team && !work.given.question ? (preview?.openOracles[team.name] ?? []) : [];
  const choices = useTeamChoices(
    scope,
    team,
    openOracles,
    programs,
    takesAttempts && attempts > 1 ? attempts : undefined,
  );
  const wanted = Object.values(choices?.team.agents ?? {}).map(({ runtime }) => runtime);
  const unusable = programs.all.find(
    (program) => wanted.includes(program.runtime) && !isUsable(program, programs.rehearsing),
  );
  const { authorize, faults } = readPreApproval(preApproval);
  const workProps = { work, draft: workDraft, onChange: setWorkDraft };
  const { onWritten, ...suggested } = useSuggestion(words, preview, programs.rehearsing);
  const apply = ({ team, mode, profile }: Suggestion) => {
    setTeamName(team);
    setWorkDraft({ ...workDraft, question: mode === "question" });
    choices?.computeFields.onProfile(profile);
  };

  const missing = [
    !preview && `Name a git repository${revision && ", and a base that it has,"} to launch.`,
    !team && "Choose a team to launch.",
    issue === null && "Correct the issue to launch.",
    !words.trim() && !issue && "Write a goal to launch.",
    !script && runtimes.isPending && "Looking for agent programs…",
    unusable &&
      !script &&
      !programs.all.some(({ ready }) => ready) &&
      "Add a model, or name a rehearsal script, to launch.",
    unusable && `Set up ${unusable.title}, or choose another runtime, to launch.`,
    work.fault && "Correct the input to launch.",
    !work.given.question &&
      draft?.checks.some((check) => faultOfCheck(check, draft)) &&
      "Correct the checks to launch.",
    choices && budgetFaults(choices.computeFields.limits).length > 0 && "Correct the limits to launch.",
    faults.length > 0 && "Correct the pre-approval to launch.",
    network?.faults.length && "Correct the hosts to launch.",
  ].find(Boolean);

  const input =
    missing || !draft
      ? null
      : {
          repo: path,
          base: revision || undefined,
          goal: goal.trim() ? goal : undefined,
          issue: issue ?? undefined,
          pr: work.given.question ? undefined : pr,
          team: team?.name,
          rehearsal: script || undefined,
          authorize,
          network: network?.chosen,
          storeBodies: ticked.includes("private") ? false : undefined,
          ...work.given,
          ...choices?.input,
          ...fromDraft(draft),
        };
  const submit = () => input && whenSent(launch.mutateAsync(input), clear);

  return (
    <Form aria-label="New run" onSubmit={submit} className="card grid grid-cols-1 lg:grid-cols-[minmax(0,1fr)_24rem]">
      <div className={PART}>
        <RepoField
          value={repo}
          onChange={setRepo}
          base={base}
          onBase={setBase}
          found={preview?.repo}
          error={typing ? null : lookup.error}
        />
        <Field label="Goal">
          {(control) => (
            <AttachingTextArea
              {...control}
              autoFocus
              rows={4}
              placeholder="What should be true when the team is done? Name the bug or the feature, and how to see it."
              value={goal}
              onChange={setGoal}
              onBlur={onWritten}
            />
          )}
        </Field>
        {team && <QuestionBox {...workProps} />}
        {team && (
          <SuggestionLine
            {...suggested}
            current={{ team: team.name, question: work.given.question, profile: choices?.team.profile }}
            onApply={apply}
          />
        )}
        <IssueField value={issueText} onChange={setIssueText} />
        <TeamField
          repo={path}
          teams={preview?.teams ?? []}
          broken={preview?.brokenTeams ?? []}
          team={team}
          onChange={setTeamName}
        />
        {takesAttempts && <AttemptsField count={attempts} onChange={setAttempts} />}
        {choices && <AgentFields {...choices.agentFields} />}
        {choices?.secondVendorField && !work.given.question && <SecondVendorField {...choices.secondVendorField} />}
        {choices && <ComputeFields {...choices.computeFields} />}
        {team && <WorkFields team={team} {...workProps} />}
        {preview && draft && !work.given.question && (
          <ProjectFields preview={preview} draft={draft} onChange={(draft) => setEdits({ place, draft })} />
        )}
        <PreApproveFields
          className="-mx-5 border-t px-5 pt-4"
          draft={preApproval}
          faults={faults}
          onChange={setPreApproval}
        />
      </div>
      <div className={`${PART} max-lg:border-t lg:border-l`}>
        <RuntimeStatus
          programs={programs}
          error={runtimes.error}
          checking={runtimes.isFetching}
          onCheck={runtimes.refetch}
        />
        <Field
          label="Rehearsal script"
          hint="Optional: a YAML file, absolute or in the repository, that plays in place of the model at no cost. The agents, the gate and the checks are real."
        >
          {(control) => (
            <Input
              {...control}
              code
              placeholder="path/to/rehearsal.yaml"
              value={rehearsal}
              onChange={(event) => setRehearsal(event.target.value)}
            />
          )}
        </Field>
        {!work.given.question && <PullRequestOption choices={pr} onChange={setPr} />}
        <TickBox value="private" fixed={privateBy !== null} picked={ticked} onChange={setTicked}>
          <span className="font-medium">Private run</span>{" "}
          <span className="block text-muted text-xs">
            Muster keeps only hashes of delivered messages.{privateBy && ` The ${privateBy}'s file requires this.`}
          </span>
        </TickBox>
        {preview && <SandboxStatus sandbox={preview.sandbox} />}
        {preview && networkDraft && network && (
          <NetworkField
            draft={networkDraft}
            network={network}
            hasSandbox={Boolean(preview.sandbox.kind)}
            isRemembered={preview.lastNetwork !== null && !networkEdits[preview.repo.root]}
            onChange={(edit) => setNetworkEdits({ ...networkEdits, [preview.repo.root]: edit })}
          />
        )}
        {preview && <Loosenings key={preview.repo.root} repo={preview.repo.root} {...preview.loosenings} />}
      </div>
      <div className="col-span-full border-t p-5 empty:hidden">
        <Prepared prepare={prepare} input={input} />
      </div>
      <div className="sticky bottom-0 col-span-full flex flex-col gap-3 rounded-b-lg border-t bg-page px-5 py-3">
        <Failure error={launch.error ?? queue.error} />
        <div className="flex flex-wrap items-center justify-end gap-2">
          <p className="mr-auto text-muted text-xs">
            {missing ||
              (!work.given.question && choices?.vendorNotice) ||
              "The team, the set-up and the checks are frozen at launch."}
          </p>
          {hasDraft && (
            <Button look="quiet" onClick={clear}>
              Start over
            </Button>
          )}
          <Button disabled={!input || isAttaching || prepare.isPending} onClick={() => input && prepare.mutate(input)}>
            Prepare
          </Button>
          <Button
            title="It starts when a place is free"
            disabled={!input || isAttaching || queue.isPending || queue.isSuccess}
            onClick={() => input && whenSent(queue.mutateAsync(input), () => router.push(queueUrl()), clear)}
          >
            Add to queue
          </Button>
          <Button type="submit" look="primary" disabled={Boolean(missing) || launch.isPending || launch.isSuccess}>
            Launch
          </Button>
        </div>
      </div>
    </Form>
  );
}
