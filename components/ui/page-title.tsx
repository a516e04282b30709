"use client";
// The tab's title, which counts what needs the owner.

import { plain } from "@/server/core/text";
import { useHome } from "../client/queries";

export function PageTitle({ page }: { page?: string }) {
  const count = useHome().data?.needs.length;
  return <title>{`${count ? `(${count}) ` : ""}${page ? `${plain(page)} · ` : ""}Muster`}</title>;
}
