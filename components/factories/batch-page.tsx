"use client";
import { useState } from "react";
// One batch: each row with its run, stage by stage.
import { FullRights } from "@/components/client/access";
import type { BatchView } from "@/server/core/model/batch";
import { carriedOver, readValues } from "@/server/core/model/factory";
import { headline, plain, plural } from "@/server/core/text";
import { usePageQuery } from "../client/page-query";
import { useHome } from "../client/queries";
import { factoriesUrl, runUrl } from "../client/urls";
import { AppLink } from "../ui/app-link";
import { Button, ButtonLink } from "../ui/button";
import { Dialog } from "../ui/dialog";
import { folderName } from "../ui/format";
import { Failure, Notice } from "../ui/notice";
import { Awaited, Page } from "../ui/page";
import { PageTitle } from "../ui/page-title";
import { Badge, type Tone, ToneIcon } from "../ui/tone";
import { InputFields, type Typed } from "./input-fields";
import { useBatch, useBatchCommand, useFactories } from "./queries";

type Row = BatchView["rows"][number];

const STATES: Record<BatchView["state"] | Row["state"], [Tone, string]> = {
  waiting: ["quiet", "Waiting"],
  running: ["busy", "Running"],
  held: ["warn", "Held back"],
  stopped: ["quiet", "Stopped"],
  shipped: ["good", "Shipped"],
  failed: ["bad", "Failed"],
};

export function BatchState({ state }: Pick<BatchView, "state">) {
  return <Badge tone={STATES[state][0]}>{STATES[state][1]}</Badge>;
}

export function BatchPage() {
  const query = useBatch(usePageQuery().get("id") ?? "none");
  const batch = query.data;
  const name = batch && folderName(batch.factory);
  return (
    <Page
      title={batch ? `Batch of ${plain(batch.file)}` : "Batch"}
      about="Each stage starts only when every row before it has shipped."
      width="wide"
      aside={batch && <ButtonLink href={factoriesUrl({ repo: batch.repo, name })}>Factory: {name}</ButtonLink>}
    >
      <PageTitle page="Batch" />
      {batch ? <Batch batch={batch} /> : <Awaited what="the batch" query={query} />}
    </Page>
  );
}

function Batch({ batch }: { batch: BatchView }) {
  const { id, rows, state, ignored } = batch;
  const [retry, stop] = [useBatchCommand(id, "retry"), useBatchCommand(id, "stop")];
  const [edited, edit] = useState<Row | null>(null);
  const asking = new Set(useHome().data?.needs.map(({ runId }) => runId));
  const count = (wanted: Row["state"]): number => rows.filter((row) => row.state === wanted).length;
  const names = [...new Set(rows.flatMap(({ values }) => Object.keys(values)))];
  return (
    <div className="flex flex-col gap-3">
      <div className="card flex min-h-12 flex-wrap items-center gap-2 px-4 py-2">
        <p role="status" aria-label="Batch" className="mr-auto flex items-center gap-2">
          <BatchState state={state} /> {count("shipped")} of {plural(rows.length, "row")} shipped
          {count("failed") > 0 && `, and ${count("failed")} failed`}
        </p>
        {(count("failed") > 0 || state === "stopped") && (
          <FullRights>
            <Button look="primary" disabled={retry.isPending} onClick={() => retry.mutate({})}>
              {count("failed") > 0 ? "Run failed rows again" : "Go on"}
            </Button>
          </FullRights>
        )}
        {state === "running" && (
          <Button look="danger" disabled={stop.isPending} onClick={() => stop.mutate({})}>
            Stop batch
          </Button>
        )}
      </div>
      <Failure error={retry.error ?? stop.error} />
      {ignored.length > 0 && (
        <Notice tone="warn">These columns are not inputs, so they are ignored: {plain(ignored.join(", "))}.</Notice>
      )}
      <div className="card overflow-x-auto">
        <table aria-label="Rows" className="w-full text-left [&_:is(th,td)]:px-4">
          <thead className="h-8 text-muted text-xs [&_th]:font-medium">
            <tr>
              <th className="w-16">Row</th>
              {names.map((name) => (
                <th key={name}>{name}</th>
              ))}
              <th className="w-32">State</th>
              <th className="w-1/2">Run</th>
            </tr>
          </thead>
          {[...new Set(rows.map(({ stage }) => stage))].map((stage) => (
            <tbody key={stage} aria-label={`Stage ${stage}`}>
              <tr className="h-7 border-t bg-page text-muted text-xs">
                <th colSpan={names.length + 3} scope="rowgroup" className="font-medium">
                  Stage {stage}
                </th>
              </tr>
              {rows
                .filter((row) => row.stage === stage)
                .map((row) => {
                  const [tone, label] =
                    row.state === "running" && asking.has(`${row.run}`)
                      ? (["warn", "Needs you"] as const)
                      : STATES[row.state];
                  return (
                    <tr key={row.line} className="h-10 border-t">
                      <td className="text-muted tabular-nums">{row.line}</td>
                      {names.map((name) => (
                        <td key={name} className="max-w-48 truncate">
                          {headline(plain(String(row.values[name] ?? "")))}
                        </td>
                      ))}
                      <td>
                        <span className="flex items-center gap-1.5 whitespace-nowrap">
                          <ToneIcon tone={tone} /> {label}
                        </span>
                      </td>
                      <td className="py-1.5">
                        <div className="wrap-anywhere flex min-w-56 items-center justify-between gap-3">
                          {row.run ? (
                            <AppLink href={runUrl(row.run)} className="link">
                              {plain(row.detail) || row.run}
                            </AppLink>
                          ) : (
                            plain(row.detail)
                          )}
                          {row.state === "failed" && (
                            <FullRights>
                              <Button small onClick={() => edit(row)}>
                                Run again
                              </Button>
                            </FullRights>
                          )}
                        </div>
                      </td>
                    </tr>
                  );
                })}
            </tbody>
          ))}
        </table>
      </div>
      {edited && <RetryDialog batch={batch} row={edited} onClose={() => edit(null)} />}
    </div>
  );
}

function RetryDialog({ batch, row, onClose }: { batch: BatchView; row: Row; onClose: () => void }) {
  const retry = useBatchCommand(batch.id, "retry");
  const inputs =
    useFactories(batch.repo).data?.find(({ name }) => name.toLowerCase() === batch.factory.toLowerCase())?.inputs ?? {};
  const [edits, setTyped] = useState<Typed | null>(null);
  const earlier = readValues(inputs, carriedOver(inputs, row.values)).values;
  const typed = edits ?? Object.fromEntries(Object.entries(earlier).map(([name, value]) => [name, String(value)]));
  const { values, faults } = readValues(inputs, typed);
  return (
    <Dialog
      title={`Run row ${row.line} again`}
      confirm={{ label: "Run row", disabled: Object.keys(faults).length > 0 || retry.isPending }}
      error={retry.error}
      onConfirm={() => retry.mutate({ line: row.line, values }, { onSuccess: onClose })}
      onClose={onClose}
    >
      <InputFields inputs={inputs} typed={typed} onChange={setTyped} />
    </Dialog>
  );
}
