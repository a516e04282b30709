// Switches a page to another repository.
import { FolderGit2 } from "lucide-react";
import { type ComponentProps, useState } from "react";
import { Refusal } from "../client/http";
import { useGo } from "./app-link";
import { Button } from "./button";
import { Empty } from "./empty";
import { Form, Input } from "./field";
import { Awaited } from "./page";
import { Ticked } from "./text";

export function RepoForm({ repo, urlOf }: { repo: string; urlOf: (view: { repo: string }) => string }) {
  const go = useGo();
  const [path, setPath] = useState(repo);
  return (
    <Form className="flex w-full items-center gap-2 md:w-[28rem]" onSubmit={() => go(urlOf({ repo: path.trim() }))}>
      <Input
        code
        aria-label="Repository"
        placeholder="/path/to/repository"
        className="flex-1"
        value={path}
        onChange={({ target }) => setPath(target.value)}
      />
      <Button type="submit">Open</Button>
    </Form>
  );
}

/** `Awaited` for a page with a `RepoForm`. Muster may be opened on any folder, so one that is no repository is no failure. */
export function AwaitedRepo({ what, query }: ComponentProps<typeof Awaited>) {
  if (!(query.error instanceof Refusal)) return <Awaited what={what} query={query} />;
  const again = <Button onClick={() => query.refetch()}>Look again</Button>;
  return (
    <div role="status" className="card wrap-anywhere">
      <Empty icon={FolderGit2} title={`Open a repository above to see ${what}`} actions={again}>
        <Ticked text={`${query.error.message} ${query.error.fix}`} />
      </Empty>
    </div>
  );
}
