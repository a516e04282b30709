// What stands in for a view until its data is there: loading, failed or disconnected.
import type { UseQueryResult } from "@tanstack/react-query";
import { Unplug } from "lucide-react";
import { useLive } from "../client/live";
import { Empty, Loading } from "../ui/empty";
import { Failure } from "../ui/notice";

export function Unloaded({ query, what }: { query: UseQueryResult; what: string }) {
  const { disconnected } = useLive();
  if (disconnected) {
    return query.data ? null : (
      <Empty icon={Unplug} title="Not connected">
        Muster will load {what} as soon as its server is back.
      </Empty>
    );
  }
  if (!query.error) return query.isPending && <Loading what={what} />;
  return (
    <div className="p-3">
      <Failure error={query.error} retry={query.refetch} />
    </div>
  );
}
