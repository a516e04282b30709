// What an exam adds to each of its files.
import { Fold } from "@/components/ui/fold";
import { CodeBlock, Exact } from "@/components/ui/text";
import type { Exam } from "@/server/core/model/exam";

export function ExamFiles({ files, open = false }: { files: Exam["files"]; open?: boolean }) {
  return files.map(({ path, added }) => (
    <Fold key={path} open={open} title={<code className="font-normal text-xs">{path}</code>}>
      <CodeBlock>
        <Exact text={added} />
      </CodeBlock>
    </Fold>
  ));
}
