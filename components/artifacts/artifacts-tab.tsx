// What a run has made, its report, and any file that evidence points to.
import { Files } from "lucide-react";
import { useSearchParams } from "next/navigation";
import type { Run } from "@/server/core/run";
import type { Artifact } from "@/server/core/views";
import { useArtifacts } from "../client/review-queries";
import { runUrl } from "../client/urls";
import { FileTree } from "../code/file-tree";
import { Unloaded } from "../run/unloaded";
import { Empty } from "../ui/empty";
import { FilePreview } from "./file-preview";
import { REPORT_PAGE } from "./report";

const isSame = (a: Artifact, b: Artifact) => a.at === b.at && a.path === b.path;

export function ArtifactsTab({ run }: { run: Run }) {
  const params = useSearchParams();
  const query = useArtifacts(run);
  const all = query.data ?? [];
  const listed = [
    ...all.filter((each) => isSame(each, REPORT_PAGE)),
    ...all.filter((each) => !isSame(each, REPORT_PAGE)),
  ];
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
    href: runUrl(run.id, { tab: "artifacts", ...each }),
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
