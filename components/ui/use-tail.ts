// Keeps a scrolling box at its end as it grows, unless the reader has scrolled away.
import { type UIEvent, useLayoutEffect, useRef } from "react";

const NEAR_END_PX = 32;

export function useTail<Box extends HTMLElement>() {
  const ref = useRef<Box>(null);
  const following = useRef(true);
  useLayoutEffect(() => {
    if (ref.current && following.current) ref.current.scrollTop = ref.current.scrollHeight;
  });
  const onScroll = ({ currentTarget: box }: UIEvent<Box>) => {
    following.current = box.scrollHeight - box.scrollTop - box.clientHeight < NEAR_END_PX;
  };
  return { ref, onScroll };
}
