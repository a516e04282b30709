// What a screenshot shows on each tile of the maze.
import { inflateSync } from "node:zlib";

/** A distance in RGB that allows for shading and glow. The brief keeps colours further apart than twice this. */
const SAME_COLOR = 40;

const channels = (color) => [1, 3, 5].map((at) => Number.parseInt(color.slice(at, at + 2), 16));

function paeth(left, up, corner) {
  const [a, b, c] = [Math.abs(up - corner), Math.abs(left - corner), Math.abs(left + up - 2 * corner)];
  if (a <= b && a <= c) return left;
  return b <= c ? up : corner;
}

const FILTERS = [() => 0, (left) => left, (_, up) => up, (left, up) => (left + up) >> 1, paeth];

/** Reads only the PNGs that Chrome writes: 8 bits a channel, RGB or RGBA, not interlaced. */
function decode(png) {
  const [width, height, depth] = [png.readUInt32BE(16), png.readUInt32BE(20), png[25] === 6 ? 4 : 3];
  const parts = [];
  for (let at = 8; at < png.length; at += png.readUInt32BE(at) + 12) {
    if (png.toString("latin1", at + 4, at + 8) === "IDAT")
      parts.push(png.subarray(at + 8, at + 8 + png.readUInt32BE(at)));
  }
  const bytes = inflateSync(Buffer.concat(parts));
  const stride = width * depth + 1;
  for (let y = 0; y < height; y++) {
    const predict = FILTERS[bytes[y * stride]];
    for (let column = 0, at = y * stride + 1; column < stride - 1; column++, at++) {
      const left = column >= depth ? bytes[at - depth] : 0;
      const corner = column >= depth && y > 0 ? bytes[at - stride - depth] : 0;
      bytes[at] += predict(left, y > 0 ? bytes[at - stride] : 0, corner);
    }
  }
  return (x, y) => bytes.subarray(y * stride + 1 + x * depth, y * stride + 4 + x * depth);
}

/** Gives the share, from 0 to 1, of a tile that has a colour. `part` narrows that to the tile's middle. */
export function readTiles(png, { left, top, tile }) {
  const pixel = decode(png);
  return ({ x, y }, color, part = 1) => {
    const [red, green, blue] = channels(color);
    const side = Math.round(tile * part);
    const [fromX, fromY] = [left + (x + 0.5) * tile, top + (y + 0.5) * tile].map((mid) => Math.round(mid - side / 2));
    let count = 0;
    for (let index = 0; index < side * side; index++) {
      const [r, g, b] = pixel(fromX + (index % side), fromY + Math.floor(index / side));
      if (Math.hypot(r - red, g - green, b - blue) <= SAME_COLOR) count++;
    }
    return count / (side * side);
  };
}
