// The audit's search and filters. Each change is a new address, and starts again from the newest call.
import { useEffect, useState } from "react";
import { Call } from "@/server/core/model/call";
import { headline, plain } from "@/server/core/text";
import { pushView } from "../client/page-query";
import { useAllRuns } from "../client/queries";
import { type AuditView, auditUrl } from "../client/urls";
import { Button } from "../ui/button";
import { Form, Input, Select } from "../ui/field";
import { folderName } from "../ui/format";

const STATES: Record<Call["state"], string> = {
  waiting: "Waiting",
  allowed: "Allowed",
  denied: "Denied",
  withdrawn: "Withdrawn",
};

export function AuditFilters({ view: { q = "", run = "", state = "" } }: { view: AuditView }) {
  const runs = useAllRuns();
  const [text, setText] = useState(q);
  useEffect(() => setText(q), [q]);
  const show = (change: AuditView) => pushView(auditUrl({ q: text.trim(), run, state, ...change }));
  return (
    <Form aria-label="Filters" className="mb-3 flex flex-wrap gap-2" onSubmit={() => show({})}>
      <div className="flex flex-1 basis-80 gap-2">
        <Input
          type="search"
          aria-label="Search the audit"
          placeholder="A command, a path, an agent, a reason…"
          maxLength={1000}
          className="flex-1"
          value={text}
          onChange={({ target }) => setText(target.value)}
        />
        <Button type="submit">Search</Button>
      </div>
      <Select
        aria-label="Run"
        className="w-52 truncate max-sm:flex-1"
        value={run}
        onChange={({ target }) => show({ run: target.value })}
      >
        <option value="">All runs</option>
        {run && !runs.some(({ id }) => id === run) && <option>{run}</option>}
        {runs.map(({ id, repo, goal }) => (
          <option key={id} value={id}>
            {headline(plain(goal), 60)} ({folderName(repo)})
          </option>
        ))}
      </Select>
      <Select aria-label="Decision" value={state} onChange={({ target }) => show({ state: target.value })}>
        <option value="">Any decision</option>
        {Call.shape.state.options.map((name) => (
          <option key={name} value={name}>
            {STATES[name]}
          </option>
        ))}
      </Select>
    </Form>
  );
}
