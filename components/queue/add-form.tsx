// Adding a list of goals, or a label's issues, to the queue.

import { useState } from "react";
import type { EntryView, Queued } from "@/server/core/api/queue";
import type { PullRequestChoices } from "@/server/core/model/forge";
import type { QueueInput } from "@/server/core/model/queue";
import { readGoalList } from "@/server/core/queue/goal-list";
import { plural } from "@/server/core/text";
import { useLaunchPreview } from "../client/queries";
import { launchUrl, queueUrl } from "../client/urls";
import { useRepo } from "../client/use-repo";
import { PullRequestOption } from "../shared/launch/pull-request-fields";
import { useQueueCommand } from "../shared/queue/queries";
import { ScheduleButton, ScheduleDialog } from "../shared/queue/schedule";
import { AppLink, useGo } from "../ui/app-link";
import { Button, ButtonLink } from "../ui/button";
import { Field, Form, Input, Select, TextArea } from "../ui/field";
import { Fold } from "../ui/fold";
import { Failure, Notice } from "../ui/notice";
import { TickBox } from "../ui/tick-box";
import { useDraft, whenSent } from "../ui/use-draft";
import { useSettled } from "../ui/use-settled";
import { AfterField } from "./after-field";

const BLANK = { list: "", label: "", rehearsal: "", team: "pair", unattended: false };

export function AddForm({ entries }: { entries: EntryView[] }) {
  const go = useGo();
  const [draft, setDraft] = useDraft("queue/form", BLANK);
  const edit = (change: Partial<typeof BLANK>) => setDraft({ ...draft, ...change });
  const dir = useRepo();
  const [typedRepo, setRepo] = useDraft<string | null>(`queue/repo/${dir}`, null);
  const [pr, setPr] = useDraft<PullRequestChoices | undefined>("queue/pr", undefined);
  const [after, setAfter] = useState("");
  const [scheduled, setScheduled] = useState<QueueInput | null>(null);
  const add = useQueueCommand<QueueInput, Queued>("queue");
  const repo = (typedRepo ?? dir ?? "").trim();
  const path = useSettled(repo);
  const lookup = useLaunchPreview(path, "");
  const preview = path === repo && !lookup.error ? lookup.data : undefined;
  const team = preview?.teams.find(({ name }) => name === draft.team) ?? preview?.teams[0];
  const { goals, issues } = readGoalList(draft.list);
  const label = draft.label.trim() || undefined;
  const counted = [
    goals.length > 0 && plural(goals.length, "goal"),
    issues.length > 0 && plural(issues.length, "issue"),
    label && `the open issues with the label ${label}`,
  ].filter((part) => typeof part === "string");
  const options = {
    team: team?.name,
    pr,
    unattended: draft.unattended,
    rehearsal: draft.rehearsal.trim() || undefined,
  };
  const input = preview && counted.length > 0 ? { repo, goals, issues, label, ...options } : null;
  const submit = (wanted: QueueInput) => {
    const leave = ({ added, skipped }: Queued) => added.length > 0 && skipped.length === 0 && go(queueUrl());
    const sending = add.mutateAsync({ ...wanted, after: after || undefined }, { onSuccess: leave });
    whenSent(sending.then(({ added }) => added.length > 0 && edit({ list: "", label: "" })));
  };
  const found =
    preview &&
    `Runs start from ${preview.repo.branch ?? "a detached head"}, with ${preview.project.checks.length > 0 ? plural(preview.project.checks.length, "check") : "no check, so nothing could be proved"}.`;

  return (
    <>
      <Form aria-label="Add goals" className="card" onSubmit={() => input && submit(input)}>
        <div className="grid gap-x-6 gap-y-4 p-5 md:grid-cols-[minmax(0,1fr)_22rem]">
          <div className="flex flex-col gap-4">
            <Field label="Repository" hint={found}>
              {(control) => (
                <Input
                  {...control}
                  code
                  value={typedRepo ?? dir ?? ""}
                  onChange={({ target }) => setRepo(target.value)}
                />
              )}
            </Field>
            <Failure error={path === repo && lookup.error} />
            <Field
              label="Goals"
              hint="One to a line, with or without bullets. An indented line continues a goal, and #12 is an issue."
            >
              {(control) => (
                <TextArea
                  {...control}
                  autoFocus
                  rows={6}
                  placeholder={"Reject dates before 1900 in the importer\nAdd --dry-run to the deploy script\n#12"}
                  value={draft.list}
                  onChange={({ target }) => edit({ list: target.value })}
                />
              )}
            </Field>
            <Field
              label="Issues with this label"
              hint="Each open one becomes a goal, unless it is queued or has a run."
            >
              {(control) => (
                <Input {...control} value={draft.label} onChange={({ target }) => edit({ label: target.value })} />
              )}
            </Field>
          </div>
          <div className="flex min-w-0 flex-col gap-4">
            <Field label="Team" hint={team?.description}>
              {(control) => (
                <Select
                  {...control}
                  disabled={!team}
                  value={team?.name ?? ""}
                  onChange={({ target }) => edit({ team: target.value })}
                >
                  {preview?.teams.map(({ name }) => (
                    <option key={name}>{name}</option>
                  ))}
                </Select>
              )}
            </Field>
            <AfterField entries={entries} value={after} onChange={setAfter} />
            <TickBox
              value="on"
              picked={draft.unattended ? ["on"] : []}
              onChange={(picked) => edit({ unattended: picked.length > 0 })}
            >
              <span className="font-medium">Unattended</span>{" "}
              <span className="block text-muted text-xs">
                Refuse whatever would ask, and end rather than wait for you.
              </span>
            </TickBox>
            <PullRequestOption choices={pr} onChange={setPr} />
            <Fold title="Rehearsal" aside={options.rehearsal && "on"}>
              <Field label="Rehearsal script" hint="A YAML file that plays in place of the model, at no cost.">
                {(control) => (
                  <Input
                    {...control}
                    code
                    value={draft.rehearsal}
                    onChange={({ target }) => edit({ rehearsal: target.value })}
                  />
                )}
              </Field>
            </Fold>
            <p className="text-muted text-xs">
              To choose models, limits or checks for one goal, queue it from{" "}
              <AppLink className="link underline" href={launchUrl({ repo })}>
                New run
              </AppLink>
              .
            </p>
          </div>
        </div>
        <div className="flex flex-col gap-3 rounded-b-lg border-t bg-page px-5 py-3">
          <Failure error={add.error} />
          {add.data && <Notice tone="warn">{describeQueued(add.data)}</Notice>}
          <div className="flex flex-wrap items-center justify-end gap-2">
            <p role="status" className="mr-auto text-muted text-xs">
              {counted.length > 0
                ? `Queues ${new Intl.ListFormat("en-GB").format(counted)}.`
                : "Write a goal, or name a label."}
            </p>
            <ButtonLink look="quiet" href={queueUrl()}>
              Close
            </ButtonLink>
            <ScheduleButton queues={input} onOpen={setScheduled} />
            <Button type="submit" look="primary" disabled={!input || add.isPending}>
              Add to queue
            </Button>
          </div>
        </div>
      </Form>
      {scheduled && <ScheduleDialog queues={scheduled} onClose={() => setScheduled(null)} />}
    </>
  );
}

function describeQueued({ added, skipped }: Queued): string {
  const rest = `Already queued or run, and so left out: ${skipped.map((number) => `#${number}`).join(", ")}.`;
  if (added.length > 0) return `Queued ${plural(added.length, "goal")}. ${skipped.length > 0 ? rest : ""}`;
  return skipped.length > 0 ? rest : "No open issue has that label.";
}
