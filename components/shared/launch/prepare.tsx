// Reading what a run would be launched with, before anything is spent.
import { useMutation } from "@tanstack/react-query";
import { post } from "@/components/client/http";
import { FileList } from "@/components/ui/file-list";
import { Failure } from "@/components/ui/notice";
import type { LaunchInput } from "@/server/core/api/inputs";
import type { Files } from "@/server/core/api/views";

export function usePrepare() {
  return useMutation({ mutationFn: (input: LaunchInput) => post<Files>("/api/prepare", input) });
}

/** What was prepared is shown only while the form still says the same. */
export function Prepared({ prepare, input }: { prepare: ReturnType<typeof usePrepare>; input: LaunchInput | null }) {
  if (JSON.stringify(prepare.variables) !== JSON.stringify(input)) return null;
  if (!prepare.data) return <Failure error={prepare.error} />;
  return (
    <section ref={reveal} aria-label="Prepared" className="flex scroll-mt-4 flex-col gap-1">
      <h3 className="font-medium">Prepared and valid. Nothing was launched.</h3>
      <FileList files={prepare.data} open="commands.md" />
    </section>
  );
}

function reveal(section: HTMLElement | null): void {
  section?.scrollIntoView({ block: "center" });
}
