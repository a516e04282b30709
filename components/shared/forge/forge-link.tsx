// A link to a page of the forge.
import type { ReactNode } from "react";

/** `url` is whatever the forge said, so only a web address becomes a link. */
export function ForgeLink({ url, children }: { url: string; children: ReactNode }) {
  if (!/^https?:\/\//i.test(url)) return <span>{children}</span>;
  return (
    <a href={url} target="_blank" rel="noreferrer" className="link">
      {children}
    </a>
  );
}
