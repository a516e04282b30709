// Stands in for a page that this device may not use.
import { Lock } from "lucide-react";
import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { useAccess, useIsClosed } from "../client/access";
import { ButtonLink } from "../ui/button";
import { Empty, Loading } from "../ui/empty";
import { PageTitle } from "../ui/page-title";

export function UnlessClosed({ children }: { children: ReactNode }) {
  const { device } = useAccess();
  if (!useIsClosed()(usePathname())) return children;
  if (!device) return <Loading what="this device's rights" />;
  return (
    <Empty icon={Lock} title="Not on this device" actions={<ButtonLink href="/">See what needs you</ButtonLink>}>
      <PageTitle page="Not on this device" />
      {device.name} can read, decide, answer and land. To launch or edit from it, give it full rights in Settings on the
      computer that runs Muster.
    </Empty>
  );
}
