#!/usr/bin/env node
// Starts the bundle of Pi beside it, with the code that V8 compiled during the build. Another Node ignores that code.
const { readFileSync, writeFileSync } = require("node:fs");
const { join } = require("node:path");
const { pathToFileURL } = require("node:url");
const { setFlagsFromString } = require("node:v8");
const { Script } = require("node:vm");

// Node's own modules have cached code too, so the large ones are loaded before the flags below change.
for (const name of ["child_process", "crypto", "fs/promises", "http2", "https", "readline", "stream/web", "zlib"])
  require(`node:${name}`);

const [filename, cache] = [join(__dirname, "code.cjs"), join(__dirname, "code.cache")];
const isBuilding = Boolean(process.env.MUSTER_WRITE_CODE_CACHE);
const code = readFileSync(filename, "latin1").replace(/^#!.*/, "");
const script = new Script(`(function (require, __filename, __dirname, bundleUrl) {${code}\n})`, {
  filename,
  cachedData: isBuilding ? undefined : readFileSync(cache),
});
if (isBuilding) process.on("exit", () => writeFileSync(cache, script.createCachedData()));
// A rehearsal is over before optimised code would pay for itself. V8 takes no cached code once a flag has changed.
if (!isBuilding) setFlagsFromString("--no-opt --liftoff-only");
script.runInThisContext()(require, filename, __dirname, pathToFileURL(filename).href);
