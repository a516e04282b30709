// A quiet pointer to the Grants page, once a suggested grant would have saved several approvals.
import { useSuggestedGrants } from "../client/queries";
import { GRANTS_URL } from "../client/urls";
import { AppLink } from "../ui/app-link";
import { folderName } from "../ui/format";

const LEAST_SAVED = 3;

export function SuggestedLine() {
  const [best] = useSuggestedGrants().data ?? [];
  const saved = best ? best.approved + best.refused : 0;
  if (!best || saved < LEAST_SAVED) return null;
  return (
    <p className="min-w-0 truncate text-muted text-xs">
      <AppLink href={GRANTS_URL} className="link">
        A suggested grant
      </AppLink>{" "}
      would have answered {saved} asks in {folderName(best.repo)}.
    </p>
  );
}
