// The bar on every page, and the banner that says when the screen may be out of date.

import clsx from "clsx";
import { Plus, Unplug } from "lucide-react";
import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { useAccess } from "../client/access";
import { useLive } from "../client/live";
import { countNeeds, useHome } from "../client/queries";
import { launchUrl } from "../client/urls";
import { useOtherRepo } from "../client/use-repo";
import { AppLink } from "../ui/app-link";
import { ButtonLink } from "../ui/button";
import { Ticked } from "../ui/text";
import { Badge } from "../ui/tone";
import { Faults } from "./faults";
import { Keyboard } from "./keyboard";
import { placesIn } from "./places";

const CAUSES = {
  owner: "If the server has stopped, run `muster` again; `muster open` gives a fresh link.",
  device: "The computer must be awake, with Muster and your tunnel or proxy running.",
};

function Place({ href, children }: { href: string; children: ReactNode }) {
  const current = usePathname().replace(/\/?$/, "/") === href.split("?")[0];
  return (
    <ButtonLink
      href={href}
      look="quiet"
      aria-current={current && "page"}
      className="h-7! px-1! min-[440px]:px-2! aria-[current=page]:bg-sunken aria-[current=page]:text-ink"
    >
      {children}
    </ButtonLink>
  );
}

export function TopBar() {
  const count = countNeeds(useHome().data);
  const repo = useOtherRepo();
  const { disconnected } = useLive();
  const { isDevice, isLimited } = useAccess();
  return (
    <header className="shrink-0 border-b bg-surface">
      <nav
        aria-label="Main"
        className={clsx(
          "flex h-11 items-center overflow-x-auto px-2 sm:gap-1 sm:px-4",
          isLimited && "max-sm:*:h-9! max-sm:*:min-w-10",
        )}
      >
        <AppLink
          href="/"
          className="mr-1 flex shrink-0 max-[440px]:hidden items-center gap-2 font-semibold tracking-tight"
        >
          <span aria-hidden className="size-5 bg-[url(/icon.svg)] bg-contain" />
          <span className="max-sm:sr-only sm:mr-1">Muster</span>
        </AppLink>
        {placesIn(repo).map(({ name, href, icon: Icon }) => (
          <Place key={name} href={href}>
            {href === "/" ? (
              <>
                {name} {count > 0 && <Badge tone="warn">{count}</Badge>}
              </>
            ) : (
              <>
                <Icon aria-hidden className="lg:hidden" />
                <span className="max-lg:sr-only">{name}</span>
              </>
            )}
          </Place>
        ))}
        <Keyboard />
        <ButtonLink href={launchUrl({ repo })} className="h-7! px-2! sm:px-2.5!">
          <Plus aria-hidden /> <span className="max-sm:sr-only">New run</span>
        </ButtonLink>
      </nav>
      {disconnected && (
        <div role="alert" aria-label="Disconnected" className="flex gap-2 border-warn/25 border-t bg-warn/10 px-4 py-2">
          <Unplug aria-hidden className="mt-[3px] size-3.5 shrink-0 text-warn" />
          <p>
            <span className="font-medium">Disconnected from Muster.</span>{" "}
            <Ticked
              text={`This page may be out of date, and reconnects by itself. ${isDevice ? CAUSES.device : CAUSES.owner}`}
            />
          </p>
        </div>
      )}
      <Faults />
    </header>
  );
}
