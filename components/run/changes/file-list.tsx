// The diffs of many files, a page of files at a time.
import { useState } from "react";
import type { PatchFile } from "@/server/core/diff";
import type { WordedFinding } from "@/server/core/model/finding";
import { More } from "../code/more";
import type { Comment } from "./drafts";
import { FileDiff } from "./file-diff";

const PAGE_FILES = 100;
/** Always the same list, so that typing a comment redraws no file that has none. */
const NONE: never[] = [];

type Props = {
  files: PatchFile[];
  draft: string | null;
  comments?: Comment[];
  findings?: WordedFinding[];
  picked?: string | null;
};

export function FileList({ files, draft, comments = NONE, findings = NONE, picked }: Props) {
  const [shown, setShown] = useState(PAGE_FILES);
  const drawn = files.filter(({ path }, index) => index < shown || path === picked);
  return (
    <>
      {drawn.map((file) => {
        const own = comments.filter(({ path }) => path === file.path);
        const found = findings.filter(({ path }) => path === file.path);
        return (
          <FileDiff
            key={`${file.change}/${file.path}`}
            file={file}
            draft={draft}
            comments={own.length > 0 ? own : NONE}
            findings={found.length > 0 ? found : NONE}
            picked={file.path === picked}
          />
        );
      })}
      <More left={files.length - drawn.length} noun="file" onClick={() => setShown(shown + PAGE_FILES)} />
    </>
  );
}
