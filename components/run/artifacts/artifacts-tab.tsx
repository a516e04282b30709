// What a run has made, its report, and any file that evidence points to.
import { Files } from "lucide-react";
import { usePageQuery } from "@/components/client/page-query";
import { useArtifacts } from "@/components/client/review-queries";
import { useRunUrl } from "@/components/client/use-run-url";
import { Empty } from "@/components/ui/empty";
import type { Artifact } from "@/server/core/api/views";
import type { Run } from "@/server/core/model/run";
import { FileTree } from "../code/file-tree";
import { Unloaded } from "../unloaded";
import { FilePreview } from "./file-preview";
import { REPORT_PAGE } from "./report";

const isSame = (a: Artifact, b: Artifact) => a.at === b.at && a.path === b.path;

export function ArtifactsTab({ run }: { run: Run }) {
  const runUrl = useRunUrl(run.id);
  const params = usePageQuery();
  const query = useArtifacts(run);
  const listed = (query.data ?? []).toSorted((a, b) => rank(a) - rank(b));
  const [at, path, line] = [params.get("at"), params.get("path"), params.get("line") ?? ""];
  const file = at && path ? { at, path } : listed[0];
  if (!file) {
    return query.data ? (
      <Empty icon={Files} title="No artifacts yet">
        The Markdown, images, JSON, logs and HTML of a claim appear here, and so does the report once the run has ended.
      </Empty>
    ) : (
      <Unloaded query={query} what="the artifacts" />
    );
  }
  const leaves = listed.map((each) => ({
    path: isSame(each, REPORT_PAGE)
      ? each.path
      : `${each.at === REPORT_PAGE.at ? "Report folder" : "Made by the run"}/${each.path}`,
    href: runUrl({ tab: "artifacts", ...each }),
    current: isSame(each, file),
  }));
  const preview = (
    <FilePreview
      key={`${file.at}/${file.path}`}
      run={run}
      file={file}
      line={/^\d+$/.test(line) ? Number(line) : null}
    />
  );
  return leaves.length > 0 || query.isPending ? <FileTree leaves={leaves}>{preview}</FileTree> : preview;
}

/** The report's page, what the run made, the report's other files, and last its folders of logs and prompts. */
function rank(file: Artifact): number {
  if (isSame(file, REPORT_PAGE)) return 0;
  if (file.at !== REPORT_PAGE.at) return 1;
  return file.path.includes("/") ? 3 : 2;
}
