// Masks known secrets in a stream of output, even one that arrives in two pieces.
import { Transform } from "node:stream";

/** As latin1, any bytes pass through a string unchanged. */
const bytesOf = (text: string): string => Buffer.from(text).toString("latin1");
const MASK = bytesOf("••••••••");

export function masking(secrets: string[]): Transform {
  const wanted = secrets.map(bytesOf);
  const longest = Math.max(0, ...wanted.map(({ length }) => length));
  let held = "";
  return new Transform({
    transform(chunk: Buffer, _encoding, done) {
      const text = wanted.reduce((now, secret) => now.replaceAll(secret, MASK), held + chunk.toString("latin1"));
      let cut = Math.max(0, text.length - longest);
      while (cut < text.length && !wanted.some((secret) => secret.startsWith(text.slice(cut)))) cut++;
      held = text.slice(cut);
      done(null, Buffer.from(text.slice(0, cut), "latin1"));
    },
    flush: (done) => done(null, Buffer.from(held, "latin1")),
  });
}
