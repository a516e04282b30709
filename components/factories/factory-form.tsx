// Running a factory: once with the inputs typed in, or as a batch over a table.

import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import type { LaunchInput } from "@/server/core/api/inputs";
import type { FactoryView } from "@/server/core/api/views";
import { decodeText } from "@/server/core/decoding";
import { Problem } from "@/server/core/errors";
import { LIMITS } from "@/server/core/limits";
import type { BatchView } from "@/server/core/model/batch";
import { fillTemplate, readValues } from "@/server/core/model/factory";
import { resolveTeam } from "@/server/core/model/profiles";
import type { QueueInput } from "@/server/core/model/queue";
import { post } from "../client/http";
import { useIsBlank } from "../client/queries";
import { batchUrl, runUrl } from "../client/urls";
import { NewProject } from "../shared/launch/new-project";
import { Prepared, usePrepare } from "../shared/launch/prepare";
import { type BudgetDraft, BudgetFields, budgetFaults, readBudget } from "../shared/limits/budget-fields";
import { ScheduleButton, ScheduleDialog } from "../shared/queue/schedule";
import { useGo } from "../ui/app-link";
import { Button } from "../ui/button";
import { Field, Form, Input } from "../ui/field";
import { Fold } from "../ui/fold";
import { Failure } from "../ui/notice";
import { Prose } from "../ui/text";
import { TickBox } from "../ui/tick-box";
import { clearDrafts, useDraft, whenSent } from "../ui/use-draft";
import { InputFields, type Typed } from "./input-fields";

export function FactoryForm({ repo, factory }: { repo: string; factory: FactoryView }) {
  const { name, goal, inputs, team, start } = factory;
  const go = useGo();
  const scope = `factory:${repo}:${name}`;
  const clear = () => clearDrafts(scope);
  const [typed, setTyped] = useDraft<Typed>(`${scope}/typed`, {});
  const [rehearsal, setRehearsal] = useDraft(`${scope}/rehearsal`, "");
  const [folder, setFolder] = useDraft(`${scope}/folder`, "");
  const [limits, setLimits] = useDraft<BudgetDraft>(`${scope}/limits`, {});
  const [ticked, setTicked] = useDraft<string[]>(`${scope}/ticked`, []);
  const [table, setTable] = useState<File | undefined>();
  const [scheduled, setScheduled] = useState<QueueInput | null>(null);
  const isBlank = useIsBlank(repo).data;
  const prepare = usePrepare();
  const common = {
    repo,
    factory: name,
    rehearsal: rehearsal.trim() || undefined,
    unattended: ticked.includes("unattended"),
    folder: folder.trim() || undefined,
    budget: readBudget(limits),
    storeBodies: ticked.includes("private") ? false : undefined,
  };
  const launch = useMutation({
    mutationFn: (input: LaunchInput) => post<{ id: string }>("/api/runs", input),
    onSuccess: ({ id }) => go(runUrl(id)),
  });
  const batch = useMutation({
    async mutationFn(file: File) {
      if (file.size > LIMITS.file)
        throw new Problem(`${file.name} is larger than ${LIMITS.file} bytes.`, "Divide it among several batches.");
      const bytes = await file.arrayBuffer().catch(() => {
        throw new Problem(`${file.name} has changed since you chose it.`, "Choose it again.");
      });
      return post<BatchView>("/api/batches", {
        ...common,
        file: file.name,
        table: decodeText(new Uint8Array(bytes)),
      });
    },
    onSuccess: ({ id }) => go(batchUrl(id)),
    // A browser cannot read a file that has changed since it was chosen, nor notice that the same one is chosen again.
    onError: () => setTable(undefined),
  });
  const { values, faults } = readValues(inputs, typed);
  const [missing] = Object.keys(faults);
  const input = missing || isBlank || budgetFaults(limits).length > 0 ? null : { ...common, values };
  const names = Object.keys(inputs);
  const usual = team ? resolveTeam(team, {}).budget : {};
  const [place, cost] = [common.folder ?? (start && fillTemplate(start, values)), common.budget.cost ?? usual.cost];
  const isPrivate = team?.storeBodies === false;
  const options = [
    place && `in ${place}`,
    cost && `up to $${cost}`,
    (isPrivate || ticked.includes("private")) && "private",
    common.rehearsal && "rehearsal",
    common.unattended && "unattended",
  ];
  return (
    <div className="card divide-y">
      <Form
        aria-label={`Run ${name}`}
        className="flex flex-col gap-4 p-5"
        onSubmit={() => input && whenSent(launch.mutateAsync(input), clear)}
      >
        {isBlank && <NewProject path={repo} />}
        <div className="grid gap-4 empty:hidden sm:grid-cols-2">
          <InputFields inputs={inputs} typed={typed} onChange={setTyped} />
        </div>
        <div>
          <p className="font-medium">Goal</p>
          <Prose text={fillTemplate(goal, values)} className="text-muted" />
        </div>
        <Fold title="Options" aside={options.filter(Boolean).join(" · ")}>
          <Field label="Folder" hint="Where in the repository the agents start. A dot is the root.">
            {(control) => (
              <Input
                {...control}
                code
                placeholder={start}
                value={folder}
                onChange={({ target }) => setFolder(target.value)}
              />
            )}
          </Field>
          <fieldset className="min-w-0">
            <legend className="mb-1 font-medium">Limits of each run</legend>
            <BudgetFields draft={limits} defaults={usual} onChange={setLimits} />
          </fieldset>
          <Field label="Rehearsal script" hint="A YAML file that plays in place of the model, at no cost.">
            {(control) => (
              <Input {...control} code value={rehearsal} onChange={({ target }) => setRehearsal(target.value)} />
            )}
          </Field>
          <TickBox value="private" fixed={isPrivate} picked={ticked} onChange={setTicked}>
            Private: keep only hashes of delivered messages{isPrivate && ", as the factory's team requires"}
          </TickBox>
          <TickBox value="unattended" picked={ticked} onChange={setTicked}>
            Unattended: refuse whatever would ask, and end rather than wait for you
          </TickBox>
        </Fold>
        <Failure error={launch.error} />
        <div className="flex flex-wrap items-center justify-end gap-2">
          <p className="mr-auto text-muted text-xs">
            {missing ? `Give "${missing}" to launch.` : "Prepare shows its commands and kickoffs first."}
          </p>
          <Button disabled={!input || prepare.isPending} onClick={() => input && prepare.mutate(input)}>
            Prepare
          </Button>
          <ScheduleButton queues={input} onOpen={setScheduled} />
          <Button type="submit" look="primary" disabled={!input || launch.isPending || launch.isSuccess}>
            Launch
          </Button>
        </div>
        <Prepared prepare={prepare} input={input} />
      </Form>
      {scheduled && <ScheduleDialog queues={scheduled} onClose={() => setScheduled(null)} />}
      {names.length > 0 && (
        <Form
          aria-label="Batch"
          className="flex flex-col gap-3 p-5"
          onSubmit={() => table && whenSent(batch.mutateAsync(table), clear)}
        >
          <Field
            label="Or run it over a table"
            hint={`CSV or JSONL, with the columns ${names.join(", ")}. One row runs first, then three, then the rest.`}
          >
            {(control) => (
              <div className="flex flex-wrap items-center justify-between gap-2">
                <input
                  {...control}
                  key={batch.isError ? batch.submittedAt : 0}
                  type="file"
                  accept=".csv,.tsv,.txt,.jsonl,.ndjson"
                  className="min-w-0 text-muted file:mr-3 file:h-8 file:rounded-md file:border file:border-edge file:px-3 file:font-medium file:text-ink"
                  onChange={({ target }) => setTable(target.files?.[0])}
                />
                <Button type="submit" disabled={!table || isBlank || batch.isPending || batch.isSuccess}>
                  Start batch
                </Button>
              </div>
            )}
          </Field>
          <Failure error={batch.error} />
          {batch.isError && !table && (
            <p className="text-muted text-xs">Once the file is corrected, choose it again.</p>
          )}
        </Form>
      )}
    </div>
  );
}
