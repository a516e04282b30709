// A modal panel, open for as long as it is drawn, which Escape or a click beside it closes.
import { type ReactNode, useLayoutEffect, useRef } from "react";

type Props = { label: string; onClose: () => void; children: (close: () => void) => ReactNode };

/** `close` gives the focus back before it returns. */
export function Modal({ label, onClose, children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    dialog.current?.showModal();
    dialog.current?.querySelector("input")?.focus();
  }, []);
  const close = () => dialog.current?.close();
  return (
    <dialog
      ref={dialog}
      aria-label={label}
      onClose={onClose}
      onPointerDown={({ target }) => target === dialog.current && close()}
      className="card mx-auto mt-[12vh] max-h-[80vh] w-[min(40rem,calc(100vw-2rem))] border-edge! text-ink shadow-2xl backdrop:bg-black/45"
    >
      {children(close)}
    </dialog>
  );
}
