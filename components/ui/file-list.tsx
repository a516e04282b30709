// Texts that Muster has written or would write, each opening from its name.
import type { Files } from "@/server/core/api/views";
import { Fold } from "./fold";
import { CodeBlock, Exact } from "./text";

/** `open` is the one that starts open. */
export function FileList({ files: { folder, files }, open }: { files: Files; open: string }) {
  return (
    <div className="flex flex-col gap-1.5">
      <p className="wrap-anywhere font-mono text-muted text-xs">{folder}</p>
      <ul aria-label="Files" className="divide-y rounded-md border bg-surface">
        {Object.entries(files).map(([path, text]) => (
          <li key={path} className="px-3 py-1.5">
            <Fold title={path} open={path === open}>
              <CodeBlock whole>
                <Exact text={text} />
              </CodeBlock>
            </Fold>
          </li>
        ))}
      </ul>
    </div>
  );
}
