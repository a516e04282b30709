# For running Muster on itself. These checks need no database, so SQLite is not compiled.
setup: npm ci --ignore-scripts && node scripts/build.mjs --server
checks:
  static: npm run check
  unit: npx vitest run server/core server/policy server/runtimes server/config
