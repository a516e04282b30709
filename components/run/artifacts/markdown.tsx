// Markdown that an agent wrote. Its HTML stays text, it loads nothing from elsewhere, and it links only to the web or to its own commit.
import clsx from "clsx";
import { ImageOff } from "lucide-react";
import { compiler } from "markdown-to-jsx/react";
import { type ComponentProps, createContext, useContext, useMemo } from "react";
import { useFile } from "@/components/client/review-queries";
import { useRunUrl } from "@/components/client/use-run-url";
import { AppLink } from "@/components/ui/app-link";
import type { Artifact } from "@/server/core/api/views";
import type { Run } from "@/server/core/model/run";
import { plain } from "@/server/core/text";

/** The file that relative addresses start from. */
type Origin = { run: Run; file: Artifact };
const OriginContext = createContext<Origin | undefined>(undefined);

const STYLE = clsx(
  "wrap-anywhere space-y-2.5 [&_:is(h1,h2,h3,h4,h5,h6)]:font-semibold [&_h1]:text-lg [&_h2]:text-[15px] [&_:is(h2,h3):not(:first-child)]:pt-2",
  "[&_:is(ul,ol)]:pl-5 [&_ol]:list-decimal [&_ul]:list-disc [&_blockquote]:border-l-2 [&_blockquote]:pl-3 [&_blockquote]:text-muted",
  "[&_code]:text-xs [&_:not(pre)>code]:rounded [&_:not(pre)>code]:bg-ink/6 [&_:not(pre)>code]:px-1",
  "[&_pre]:whitespace-pre-wrap [&_pre]:rounded-md [&_pre]:bg-sunken [&_pre]:px-3 [&_pre]:py-2 [&_pre]:text-xs",
  "[&_:is(td,th)]:border-b [&_:is(td,th)]:py-1 [&_:is(td,th)]:pr-3 [&_table]:w-full [&_th]:text-left [&_th]:font-medium [&_th]:text-muted",
);

const OPTIONS = {
  disableParsingRawHTML: true,
  forceBlock: true,
  wrapper: null,
  // A heading's id must not be one of the page's own.
  slugify: (text: string, slug: (text: string) => string) => `written-${slug(text)}`,
  overrides: {
    a: Link,
    img: Picture,
    // A fence's first line could otherwise set attributes.
    code: ({ children }: ComponentProps<"code">) => <code>{children}</code>,
    input: ({ checked }: ComponentProps<"input">) => (
      <input type="checkbox" aria-label="Done" disabled checked={checked} />
    ),
  },
};

export function Markdown({ text, origin }: { text: string; origin?: Origin }) {
  const content = useMemo(() => compiler(plain(text), OPTIONS), [text]);
  return (
    <OriginContext value={origin}>
      <div className={STYLE}>{content}</div>
    </OriginContext>
  );
}

function Link({ href = "", children }: ComponentProps<"a">) {
  const origin = useContext(OriginContext);
  const runUrl = useRunUrl(origin?.run.id ?? "");
  if (/^https?:\/\//i.test(href)) {
    return (
      <a href={href} title={href} target="_blank" rel="noreferrer" className="link underline">
        {children}
      </a>
    );
  }
  const file = origin && beside(origin.file, href);
  if (!file) return children;
  return (
    <AppLink href={runUrl({ tab: "artifacts", ...file })} className="link underline">
      {children}
    </AppLink>
  );
}

function Picture({ src, alt = "" }: { src?: string; alt?: string }) {
  const origin = useContext(OriginContext);
  const file = origin && beside(origin.file, src ?? "");
  return file ? (
    <OwnPicture run={origin.run} file={file} alt={alt} />
  ) : (
    <Unshown alt={alt} why="not loaded from elsewhere" />
  );
}

function OwnPicture({ run, file, alt }: Origin & { alt: string }) {
  const { data, isPending } = useFile(run, file);
  if (data?.kind !== "image") return <Unshown alt={alt} why={isPending ? "loading…" : "cannot be shown"} />;
  return <img src={data.url} alt={alt} className="inline max-w-full" />;
}

function Unshown({ alt, why }: { alt: string; why: string }) {
  return (
    <span className="rounded border border-dashed px-1.5 py-0.5 text-muted text-xs">
      <ImageOff aria-hidden className="inline size-3" /> {alt || "Image"}: {why}
    </span>
  );
}

function beside({ at, path }: Artifact, address: string): Artifact | undefined {
  if (/^([a-z][\w+.-]*:|\/\/|#|$)/i.test(address)) return undefined;
  try {
    const { pathname } = new URL(address, `file:///${path.split("/").map(encodeURIComponent).join("/")}`);
    return { at, path: decodeURIComponent(pathname.slice(1)) };
  } catch {
    return undefined;
  }
}
