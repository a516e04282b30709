"use client";
// The tab's title, which counts what needs the owner.

import { plain } from "@/server/core/text";
import { countNeeds, useHome } from "../client/queries";

export function PageTitle({ page }: { page?: string }) {
  const count = countNeeds(useHome().data);
  return <title>{`${count ? `(${count}) ` : ""}${page ? `${plain(page)} · ` : ""}Muster`}</title>;
}
