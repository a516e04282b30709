// Imports run one way, from the first of these layers to the last. docs/architecture.md says what each is for.
const LAYERS = [
  ["library"],
  ["cli"],
  ["http"],
  ["engine"],
  ["store", "workspace", "terminals", "runtimes", "teams", "workers"],
  ["policy", "context", "proof", "system"],
  ["core"],
];

const folders = (names) => `^server/(${names.join("|")})/`;

module.exports = {
  forbidden: [
    ...LAYERS.slice(1).map((layer, index) => ({
      name: `${layer[0]}-imports-nothing-above-it`,
      severity: "error",
      from: { path: folders(layer) },
      to: { path: folders(LAYERS.slice(0, index + 1).flat()) },
    })),
    {
      name: "the-ui-imports-only-core",
      severity: "error",
      from: { path: "^(app|components)/" },
      to: { path: "^server/", pathNot: "^server/core/" },
    },
    {
      name: "the-server-imports-no-ui",
      severity: "error",
      from: { path: "^server/" },
      to: { path: "^(app|components)/" },
    },
    {
      name: "core-runs-in-a-browser",
      severity: "error",
      from: { path: "^server/core/" },
      to: { dependencyTypes: ["core"] },
    },
    { name: "no-cycles", severity: "error", from: {}, to: { circular: true } },
  ],
  options: {
    exclude: "node_modules|server/store/generated|\\.test\\.ts$",
    tsConfig: { fileName: "tsconfig.json" },
    tsPreCompilationDeps: true,
  },
};
