// Copying a path or a command.
import { Check, Copy } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { Button } from "./button";

export function CopyButton({ text, label, children }: { text: string; label: string; children?: ReactNode }) {
  const [copied, setCopied] = useState(false);
  useEffect(() => {
    if (!copied) return;
    const timer = setTimeout(() => setCopied(false), 1500);
    return () => clearTimeout(timer);
  }, [copied]);

  const copy = () =>
    navigator.clipboard.writeText(text).then(
      () => setCopied(true),
      () => window.prompt("The browser refused to copy this. Copy it from here:", text),
    );
  return (
    <Button small look="quiet" aria-label={label} title={text} onClick={copy}>
      {copied ? <Check aria-hidden className="text-good" /> : <Copy aria-hidden />}
      {children}
    </Button>
  );
}

export function CopyableCommand({ command }: { command: string }) {
  return (
    <div className="flex items-center justify-between gap-2 rounded-md border bg-surface py-1 pr-1 pl-3 text-left text-ink">
      <code className="written text-xs">{command}</code>
      <CopyButton text={command} label="Copy command" />
    </div>
  );
}
