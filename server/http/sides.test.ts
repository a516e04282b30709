import { expect, test } from "vitest";
import { outsideOrigin } from "../core/model/device";
import { sideOf } from "./sides";

const OWN = "127.0.0.1:4747";
const OUTSIDE = "https://muster.example.org";

test.each([
  [" HTTPS://Muster.Example.org:443/ ", OUTSIDE],
  ["https://muster.example.org:8443", `${OUTSIDE}:8443`],
  ["http://localhost:4748/", "http://localhost:4748"],
  ["http://[::1]:4748", "http://[::1]:4748"],
])("the outside address %s is kept as %s", (typed, kept) => {
  expect(outsideOrigin(typed, 4747)).toBe(kept);
});

test.each([
  ["muster.example.org", "not a web address"],
  ["https://*.example.org", "not a web address"],
  ["https://a;b.example.org", "does not name a host"],
  ["https://me:word@muster.example.org", "user or password"],
  ["https://example.org/muster", "path"],
  ["http://muster.example.org", "Plain HTTP"],
  ["http://127.0.0.1.example.org", "Plain HTTP"],
  ["http://localhost:4747", "own address"],
])("the outside address %s is refused", (typed, cause) => {
  expect(() => outsideOrigin(typed, 4747)).toThrow(cause);
});

test.each([
  ["a browser on this machine", OUTSIDE, { host: OWN, origin: `http://${OWN}` }, "local"],
  ["a proxy, while no address is named", null, { host: "muster.example.org" }, null],
  ["a proxy that keeps Host", OUTSIDE, { host: "muster.example.org", origin: OUTSIDE }, "outside"],
  ["capitals and the default port", OUTSIDE, { host: "Muster.Example.org:443" }, "outside"],
  ["a proxy that drops the port", `${OUTSIDE}:8443`, { host: "muster.example.org" }, "outside"],
  ["a proxy that rewrites Host", OUTSIDE, { host: OWN, origin: OUTSIDE }, "outside"],
  ["one that also says whom it forwards for", OUTSIDE, { host: OWN, "x-forwarded-for": "192.0.2.1" }, "outside"],
  ["a tunnel to another local port", "http://localhost:4748", { host: "localhost:4748" }, "outside"],
  ["a page on another port of that host", OUTSIDE, { host: "muster.example.org", origin: `${OUTSIDE}:8443` }, null],
  ["a page on plain HTTP", OUTSIDE, { host: "muster.example.org", origin: "http://muster.example.org" }, null],
  [
    "a proxy that was reached by plain HTTP",
    OUTSIDE,
    { host: "muster.example.org", "x-forwarded-proto": "http" },
    null,
  ],
  ["another host", OUTSIDE, { host: "other.example.org", origin: OUTSIDE }, null],
])("the side of %s", (_, outside, headers, side) => {
  expect(sideOf(4747, outside, headers)).toBe(side);
});
