// Switches a page to another repository.
import { useState } from "react";
import { useGo } from "./app-link";
import { Button } from "./button";
import { Form, Input } from "./field";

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
