// Saving a run that ships as a factory: naming the words that vary, and seeing the files first.

import { useMutation, useQuery } from "@tanstack/react-query";
import { Factory, Plus, X } from "lucide-react";
import { useState } from "react";
import { post, runPath } from "@/components/client/http";
import { factoriesUrl } from "@/components/client/urls";
import { useGo } from "@/components/ui/app-link";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Field, Input, Select } from "@/components/ui/field";
import { FileList } from "@/components/ui/file-list";
import { clearDrafts, useDraft, whenSent } from "@/components/ui/use-draft";
import { useSettled } from "@/components/ui/use-settled";
import type { Files } from "@/server/core/api/views";
import { InputType, type SaveFactoryInput } from "@/server/core/model/factory";
import type { Run } from "@/server/core/model/run";

type Entry = NonNullable<SaveFactoryInput["inputs"]>[number];
const Type = InputType.exclude(["choice"]);

export function SaveFactoryButton({ run }: { run: Run }) {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button onClick={() => setOpen(true)}>
        <Factory aria-hidden /> {run.proposedFactory ? "Save the proposed factory" : "Save as factory"}
      </Button>
      {isOpen && <SaveDialog run={run} onClose={() => setOpen(false)} />}
    </>
  );
}

function SaveDialog({ run, onClose }: { run: Run; onClose: () => void }) {
  const go = useGo();
  const proposed = run.proposedFactory;
  const [name, setName] = useDraft(`${run.id}/factory/name`, proposed?.name ?? run.id.replace(/-\w+$/, ""));
  const [description, setDescription] = useDraft(`${run.id}/factory/description`, proposed?.description ?? "");
  const [entries, setEntries] = useDraft<Entry[]>(
    `${run.id}/factory/inputs`,
    proposed?.inputs ?? [{ name: "", value: "" }],
  );
  const body = JSON.stringify({
    name,
    description,
    inputs: entries.filter((entry) => entry.name && entry.value.trim()),
  });
  const isWhole = entries.every((entry) => Boolean(entry.name) === Boolean(entry.value.trim()));
  const settled = useSettled(body);
  const preview = useQuery({
    queryKey: ["factory-preview", run.id, settled],
    queryFn: () => post<Files>(runPath(run.id, "factory", "preview"), JSON.parse(settled)),
    placeholderData: (last) => last,
  });
  const save = useMutation({
    mutationFn: () => post(runPath(run.id, "factory"), JSON.parse(body)),
    onSuccess: () => go(factoriesUrl({ repo: run.repo, name: name.trim() })),
  });
  const change = (index: number, part: Partial<Entry>) =>
    setEntries(entries.map((entry, at) => (at === index ? { ...entry, ...part } : entry)));
  return (
    <Dialog
      title={proposed ? `Save the factory that ${proposed.by} proposes` : "Save as a factory"}
      confirm={{
        label: "Save factory",
        disabled: !isWhole || Boolean(preview.error) || save.isPending || save.isSuccess,
      }}
      error={preview.error ?? save.error}
      onConfirm={() => whenSent(save.mutateAsync(), () => clearDrafts(`${run.id}/factory`))}
      onClose={onClose}
    >
      <div className="grid gap-3 sm:grid-cols-[12rem_1fr]">
        <Field label="Name">
          {(control) => <Input {...control} code value={name} onChange={({ target }) => setName(target.value)} />}
        </Field>
        <Field label="Description">
          {(control) => (
            <Input {...control} value={description} onChange={({ target }) => setDescription(target.value)} />
          )}
        </Field>
      </div>
      <fieldset className="flex min-w-0 flex-col gap-2">
        <legend className="font-medium">What varies</legend>
        <p className="text-muted text-xs">
          Wherever these words stand in the goal, plan and checks, they become an input.
        </p>
        {entries.map((entry, index) => (
          <div key={index} className="flex gap-2">
            <Input
              aria-label={`Words of input ${index + 1}`}
              placeholder="Words in this run"
              className="w-0 flex-2"
              value={entry.value}
              onChange={({ target }) => change(index, { value: target.value })}
            />
            <Input
              code
              aria-label={`Name of input ${index + 1}`}
              placeholder="name"
              className="w-0 flex-1"
              value={entry.name}
              onChange={({ target }) => change(index, { name: target.value.trim() })}
            />
            <Select
              aria-label={`Type of input ${index + 1}`}
              value={entry.type ?? "string"}
              onChange={({ target }) => change(index, { type: Type.parse(target.value) })}
            >
              {Type.options.map((type) => (
                <option key={type}>{type}</option>
              ))}
            </Select>
            <Button
              look="quiet"
              aria-label={`Remove input ${index + 1}`}
              className="px-2!"
              onClick={() => setEntries(entries.filter((_, at) => at !== index))}
            >
              <X aria-hidden />
            </Button>
          </div>
        ))}
        <Button small className="self-start" onClick={() => setEntries([...entries, { name: "", value: "" }])}>
          <Plus aria-hidden /> Add an input
        </Button>
      </fieldset>
      {preview.data && <FileList files={preview.data} open="factory.yaml" />}
    </Dialog>
  );
}
