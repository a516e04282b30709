// One line of code: coloured, with invisible characters spelled out, and cut if it is very long.
import { useState } from "react";
import { Exact } from "@/components/ui/text";
import { LONG_LINE, type Piece } from "./highlight";

/** How much more of a long line each click shows. */
const MORE_CHARACTERS = 20_000;

export function CodeLine({ text, pieces }: { text: string; pieces: Piece[] | undefined }) {
  const [shown, setShown] = useState(LONG_LINE);
  if (pieces) {
    return pieces.map(({ text, colour }, index) => (
      <span key={index} className={colour}>
        <Exact text={text} />
      </span>
    ));
  }
  return (
    <>
      <Exact text={text.slice(0, shown)} />
      {text.length > shown && (
        <button
          type="button"
          className="link ml-1.5 select-none font-sans"
          onClick={() => setShown(shown + MORE_CHARACTERS)}
        >
          … {(text.length - shown).toLocaleString("en")} more characters
        </button>
      )}
    </>
  );
}
