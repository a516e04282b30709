// The curve from one box to another.
export type Box = { left: number; top: number; width: number; height: number };

/** Arrows in opposite directions keep this far from a box's middle, so that both can be seen. */
const APART_PX = 8;
const ARCH_PX = 20;

/** An SVG path. Boxes in one row are joined by an arch, above it to the right and below it to the left. */
export function routeBetween(from: Box, to: Box, shift: number): string {
  const isLevel = from.top === to.top;
  const isForward = isLevel ? to.left > from.left : to.top > from.top;
  const aside = (isForward ? 1 : -1) * (APART_PX + shift);
  const [x1, x2] = [from.left + from.width / 2 + aside, to.left + to.width / 2 + (isLevel ? -aside : aside)];
  if (isLevel) {
    const [y, arch] = isForward ? [from.top, -ARCH_PX] : [from.top + from.height, ARCH_PX];
    return `M${x1} ${y}C${x1} ${y + arch} ${x2} ${y + arch} ${x2} ${y + Math.sign(arch)}`;
  }
  const [y1, y2] = isForward ? [from.top + from.height, to.top - 1] : [from.top, to.top + to.height + 1];
  const middle = (y1 + y2) / 2;
  return `M${x1} ${y1}C${x1} ${middle} ${x2} ${middle} ${x2} ${y2}`;
}
