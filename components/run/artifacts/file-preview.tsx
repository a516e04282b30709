// One file of a commit or of the report, in the form that suits its kind.

import { useMutation } from "@tanstack/react-query";
import clsx from "clsx";
import { Binary, Download, EyeOff, File, FileWarning, ImageOff } from "lucide-react";
import { useMemo, useState } from "react";
import { download, runPath } from "@/components/client/http";
import { useFile } from "@/components/client/review-queries";
import { address } from "@/components/client/urls";
import { useRunUrl } from "@/components/client/use-run-url";
import { Button } from "@/components/ui/button";
import { CopyableCommand } from "@/components/ui/copy";
import { Empty } from "@/components/ui/empty";
import { folderName } from "@/components/ui/format";
import { Failure } from "@/components/ui/notice";
import { Segments } from "@/components/ui/segments";
import { Commit, Exact } from "@/components/ui/text";
import type { Artifact, FileView } from "@/server/core/api/views";
import type { Run } from "@/server/core/model/run";
import { formatBytes, plain, shellQuote, short } from "@/server/core/text";
import { Unloaded } from "../unloaded";
import { Markdown } from "./markdown";
import { REPORT_PAGE } from "./report";
import { Source } from "./source";

/** Markdown is laid out all at once, so a longer text is shown as its source. */
const MAX_MARKDOWN = 100_000;

/** A `line` asks for the source, with that line marked; 0 marks none. */
type Props = { run: Run; file: Artifact; line: number | null };

export function FilePreview({ run, file, line }: Props) {
  const runUrl = useRunUrl(run.id);
  const query = useFile(run, file);
  const view = query.data;
  const save = useMutation({
    mutationFn: () => download(address(runPath(run.id, "download"), file), folderName(file.path)),
  });
  const form = (line?: string) => runUrl({ tab: "artifacts", ...file, line });
  return (
    <section aria-label="Preview" className="flex min-h-0 flex-1 flex-col">
      <div className="flex min-h-9 shrink-0 flex-wrap items-center gap-x-2 gap-y-1 border-b py-1 pr-2 pl-3 text-xs">
        <code className="wrap-anywhere font-medium">
          <Exact text={file.path} />
        </code>
        <span className="mr-auto text-muted">
          {file.at === REPORT_PAGE.at ? "in the report" : <Commit id={file.at} />}
          {view && ` · ${formatBytes(view.bytes)}`}
        </span>
        {view && hasTwoForms(view) && (
          <Segments
            label="Form of the file"
            segments={[
              { label: "Preview", href: form(), current: line === null },
              { label: "Source", href: form("0"), current: line !== null },
            ]}
          />
        )}
        {view && view.kind !== "too-large" && (
          <Button small disabled={save.isPending} onClick={() => save.mutate()}>
            <Download aria-hidden /> Download
          </Button>
        )}
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <div tabIndex={0} className="-outline-offset-2 relative flex min-h-0 flex-1 flex-col overflow-y-auto">
        <Failure error={save.error} />
        <Unloaded query={query} what="the file" />
        {view && <Content key={line} run={run} file={file} line={line} view={view} />}
      </div>
    </section>
  );
}

function hasTwoForms({ kind, text = "" }: FileView): boolean {
  return kind === "html" || kind === "json" || (kind === "markdown" && text.length <= MAX_MARKDOWN);
}

function Content({ run, file, line, view }: Props & { view: FileView }) {
  const { kind, url, text = "" } = view;
  const [broken, setBroken] = useState<string>();
  const previewed = line === null && hasTwoForms(view);
  const shown = useMemo(() => {
    if (kind === "json" && previewed) return indented(text);
    return /\.log$/i.test(file.path) ? plain(text) : text;
  }, [kind, previewed, text, file.path]);

  if (kind === "binary" || kind === "too-large") {
    return (
      <Empty
        icon={kind === "binary" ? Binary : FileWarning}
        title={kind === "binary" ? "A binary file" : "Too large to preview"}
      >
        {file.at === REPORT_PAGE.at ? (
          "Open it from the report folder."
        ) : (
          <>
            <p className="mb-2">To read it, run this in the repository:</p>
            <CopyableCommand command={`git show ${shellQuote(`${short(file.at)}:${plain(file.path)}`)}`} />
          </>
        )}
      </Empty>
    );
  }
  if (kind === "image" && url === broken) {
    return (
      <Empty icon={ImageOff} title="This image cannot be drawn">
        It is damaged, or not of the kind that its name says.
      </Empty>
    );
  }
  if (kind === "image") {
    return (
      <div className="grid flex-1 place-items-center bg-[repeating-conic-gradient(var(--color-sunken)_0_25%,transparent_0_50%)] bg-size-[16px_16px] p-4">
        <img src={url} alt={file.path} className="max-w-full" onError={() => setBroken(url)} />
      </div>
    );
  }
  if (view.bytes === 0) {
    return (
      <Empty icon={File} title="An empty file">
        There is nothing in it.
      </Empty>
    );
  }
  if (previewed && kind === "html" && !url) {
    return (
      <Empty icon={EyeOff} title="No preview on this device">
        Muster shows HTML only from an address of its own, on the computer that it runs on. Here you can read the
        source, or download it.
      </Empty>
    );
  }
  if (previewed && kind === "html") {
    return (
      <iframe
        key={text}
        title={`Preview of ${file.path}`}
        sandbox="allow-scripts"
        referrerPolicy="no-referrer"
        src={url}
        className={clsx("w-full flex-1", file.at !== REPORT_PAGE.at && "scheme-light bg-white")}
      />
    );
  }
  if (previewed && kind === "markdown") {
    return (
      <div className="max-w-3xl px-5 py-4">
        <Markdown text={text} origin={{ run, file }} />
      </div>
    );
  }
  return <Source text={shown} path={file.path} marked={line || null} />;
}

/** Only a file on one line is laid out anew, and not if that would round a number or drop a repeated key. */
function indented(json: string): string {
  try {
    const value: unknown = JSON.parse(json);
    return JSON.stringify(value) === json.trim() ? JSON.stringify(value, null, 2) : json;
  } catch {
    return json;
  }
}
