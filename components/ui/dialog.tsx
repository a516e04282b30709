// A modal form, open for as long as it is drawn. The browser's own dialog traps and restores the focus.
import { type ReactNode, useEffect, useId, useLayoutEffect, useRef } from "react";
import { Button, type Look } from "./button";
import { Form } from "./field";
import { Hotkey } from "./keys";
import { Failure } from "./notice";

type Props = {
  title: string;
  confirm: { label: string; disabled: boolean; look?: Look["look"] };
  error: unknown;
  onConfirm: () => void;
  onClose: () => void;
  children: ReactNode;
};

export function Dialog({ title, confirm, error, onConfirm, onClose, children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  const failure = useRef<HTMLDivElement>(null);
  const titleId = useId();
  useLayoutEffect(() => dialog.current?.showModal(), []);
  useEffect(() => {
    if (error) failure.current?.scrollIntoView({ block: "nearest" });
  }, [error]);

  return (
    <dialog
      ref={dialog}
      aria-labelledby={titleId}
      onClose={onClose}
      className="card mx-auto mt-[12vh] max-h-[80vh] w-[min(36rem,calc(100vw-2rem))] text-ink shadow-2xl backdrop:bg-black/45"
    >
      <Hotkey value={undefined}>
        <Form onSubmit={onConfirm}>
          <div className="flex flex-col gap-3 p-5">
            <h2 id={titleId} className="font-semibold text-[15px]">
              {title}
            </h2>
            {children}
            <div ref={failure} className="scroll-mt-5 scroll-mb-20 empty:hidden">
              <Failure error={error} />
            </div>
          </div>
          <div className="sticky bottom-0 flex justify-end gap-2 border-t bg-page px-5 py-3">
            <Button onClick={() => dialog.current?.close()}>Cancel</Button>
            <Button type="submit" look={confirm.look ?? "primary"} disabled={confirm.disabled}>
              {confirm.label}
            </Button>
          </div>
        </Form>
      </Hotkey>
    </dialog>
  );
}
