// Imports run one way, from the first of these layers to the last. docs/architecture.md says what each is for.
const LAYERS = [
  ["library"],
  ["cli"],
  ["http"],
  ["engine"],
  ["store", "workspace", "terminals", "runtimes", "config", "workers", "forges"],
  ["policy", "context", "proof", "report", "system"],
  ["core"],
];

const SHARED_BY_RUNTIMES = "^server/runtimes/(bridge|rehearsal)/";

const folders = (names) => `^server/(${names.join("|")})/`;
const forbid = (name, from, to) => ({ name, severity: "error", from, to });

module.exports = {
  forbidden: [
    ...LAYERS.slice(1).map((layer, index) =>
      forbid(
        `${layer[0]}-imports-nothing-above-it`,
        { path: folders(layer) },
        { path: folders(LAYERS.slice(0, index + 1).flat()) },
      ),
    ),
    forbid("checks-run-without-a-store", { path: folders(["workspace", "workers"]) }, { path: folders(["store"]) }),
    forbid(
      "only-the-list-of-runtimes-imports-a-runtime",
      { pathNot: "^server/runtimes/([^/]+/|runtimes\\.ts$)" },
      { path: "^server/runtimes/[^/]+/", pathNot: SHARED_BY_RUNTIMES },
    ),
    forbid(
      "a-runtime-imports-no-other-runtime",
      { path: "^server/runtimes/([^/]+)/" },
      { path: "^server/runtimes/[^/]+/", pathNot: ["^server/runtimes/$1/", SHARED_BY_RUNTIMES] },
    ),
    forbid("the-ui-imports-only-core", { path: "^(app|components)/" }, { path: "^server/", pathNot: "^server/core/" }),
    forbid("the-server-imports-no-ui", { path: "^server/" }, { path: "^(app|components)/" }),
    forbid("core-runs-in-a-browser", { path: "^server/core/" }, { dependencyTypes: ["core"] }),
    forbid(
      "only-the-store-knows-tables",
      { pathNot: "^server/store/" },
      { path: "node_modules/(@types/)?(better-sqlite3|@prisma)/|^server/store/generated/" },
    ),
    forbid(
      "a-screen-imports-only-itself-and-what-is-shared",
      { path: "^components/([^/]+)/" },
      { path: "^components/", pathNot: "^components/($1|shared|ui|client)/" },
    ),
    forbid("no-cycles", {}, { circular: true }),
  ],
  options: {
    doNotFollow: "node_modules|server/store/generated",
    exclude: "\\.test\\.ts$",
    tsConfig: { fileName: "tsconfig.json" },
    tsPreCompilationDeps: true,
  },
};
