import { expect, test } from "vitest";
import { Team } from "../model/team";
import { parsePlan } from "./plan";
import { readsAsQuestion } from "./planning";

const team = Team.parse({ name: "pair", agents: { builder: { mode: "implement" }, oracle: { mode: "oracle" } } });
const parse = (text) => parsePlan(text, "plan.md", team);

const PLAN = `# Billing

- [ ] Not a task, since it is outside the list

## TaskList

- [ ] T001 Find the callers
  **Type**: readonly
  **Agent**: builder
  **Depends On**: None
  **Files**: read-only
  **Output**: A list of files

### Phase two

- [ ] T004 Export invoices as CSV
  **Type**: write
  **Agent**: builder
  **Depends On**: T001
  **Files**:
  - billing/export.py
  **Verify**:
  \`\`\`bash
  # not a heading
  if true; then
    pytest billing
  fi
  \`\`\`
  **Expected**:
  - Amounts keep two decimals
  - Output: one row for each invoice
  - T001 is not repeated

## Notes

- Nothing else
`;

test("a plan gives each task's contract", () => {
  expect(parse(PLAN)).toMatchObject([
    { id: "T001", type: "readonly", dependsOn: [], files: [], output: "A list of files", verify: "", context: "" },
    {
      id: "T004",
      title: "Export invoices as CSV",
      agent: "builder",
      dependsOn: ["T001"],
      files: ["billing/export.py"],
      verify: "# not a heading\nif true; then\n  pytest billing\nfi",
      expected: ["Amounts keep two decimals", "Output: one row for each invoice", "T001 is not repeated"],
      context: "",
    },
  ]);
});

test.for([
  ["a BOM and CRLF", (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`],
  [
    "other letter case",
    (text) => text.replace(/\*\*.*\*\*|TaskList|write|builder|None|read-only/g, (word) => word.toUpperCase()),
  ],
  ["lower-case ids", (text) => text.replace(/(\] |: )T0/g, "$1t0")],
  ["stars", (text) => text.replace(/^( *)- /gm, "$1* ")],
  ["numbers", (text) => text.replace(/^( *)- /gm, "$11. ")],
  ["fields as bullets", (text) => text.replace(/^ {2}- /gm, "    + ").replace(/^ {2}\*\*/gm, "  - **")],
  ["plain fields as bullets", (text) => text.replace(/^ {2}- /gm, "    - ").replace(/^ {2}\*\*(.*)\*\*/gm, "  - $1")],
  ["no colons, and asides", (text) => text.replace("Verify**:", "Verify** (from the root):").replaceAll("**:", "**")],
  ["other words", (text) => text.replace("Verify", "Verification").replaceAll("Depends On", "Blocked by")],
  ["the colon inside the bold", (text) => text.replaceAll("**:", ":**")],
  ["no bold", (text) => text.replaceAll("**", "")],
  ["no indentation", (text) => text.replace(/^ {2}/gm, "")],
  ["tabs", (text) => text.replace(/^ {2}/gm, "\t")],
  ["blank lines and trailing spaces", (text) => text.replace(/^(.*(\*\*|- ).*)$/gm, "$1  \n")],
  ["ticked boxes and bold ids", (text) => text.replace(/\[ \] (T\d+)/g, "[x] **$1**:")],
])("%s change nothing", ([, saved]) => expect(parse(saved(PLAN))).toEqual(parse(PLAN)));

test.for([
  ["None", "T004", /plan.md:10: .*cycle: T001 → T004 → T001/],
  ["T004 Export", "t001 Export", /plan.md:16: the id T001 is repeated/],
  ["On**: T001", "On**: T001, T009", /plan.md:19: T004 depends on T009/],
  ["Agent**: builder", "Agent**: nobody", /plan.md:9: .*unknown agent "nobody"/],
  ["write\n  **Agent**: builder", "write\n  **Agent**: oracle", /plan.md:18: .*cannot change the work/],
  ["Type**: write", "Type**: wirte", /plan.md:17: .*unknown type "wirte"/],
  ["**Depends On**: T001", "**Depend On**: T001", /plan.md:19: "Depend On" is no field/],
  ["[ ] T004 Export", "[ ] Export", /plan.md:16: this task has no id/],
  ["  fi\n  ```", "  fi", /plan.md:23: this code block is never closed/],
  [/## TaskList.*/s, "## TaskList\n", /no task/],
])("a plan with %s as %s is refused with its line", ([from, to, error]) => {
  expect(() => parse(PLAN.replace(from, to))).toThrow(error);
});

test("a goal is a question only if it asks for nothing to be done", () => {
  const questions = ["What does parse() do?", "Is index.js used? Where?", "Can you explain the cache?"];
  const work = ["Can you fix the parser?", "Why does it crash? Fix it.", "How about a dark theme?", "Add tests?", ""];
  expect([...questions, ...work].filter(readsAsQuestion)).toEqual(questions);
});

test.for([
  ["npm test", "npm test"],
  ["`npm test`, `npm run lint`", "npm test\nnpm run lint"],
  ["\n- `npm test` prints `ok`\n- make", "npm test\nmake"],
  ["`make`\n```\nmake check\n```", "make\nmake check"],
])("the Verify field %j gives its commands", ([field, verify]) => {
  expect(parse(`- [ ] T1 Do it\n**Verify**: ${field}`)[0].verify).toBe(verify);
});

const orderOf = (text) => parse(text).map(({ id, dependsOn }) => [id, ...dependsOn].join(" "));

test.each([
  ["Lend a book (depends on T001, T002)", "T001 T002"],
  ["Lend a book, after `t002`", "T002"],
  ["Lend a book (blocked by: T001–T003)", "T001 T002 T003"],
  ["Lend a book\n  Requires T001 and T003.", "T001 T003"],
  ["Lend a book\n  **Depends On**: T001-T003", "T001 T002 T003"],
  ["Lend a book\n## Order\n- T002 blocks T004\n- Tests (T001) before the work (T004)", "T002 T001"],
  ["Lend a book, which requires ES2022 and does not depend on T001", ""],
])("%j waits for %j", (text, ids) => {
  const plan = `- [ ] T001 a\n- [ ] T002 b\n- [ ] T003 c\n- [ ] T004 [US1] ${text}`;
  expect(orderOf(plan)).toEqual(["T001", "T002", "T003", `T004 ${ids}`.trim()]);
});

test("a title that waits for an unknown task is refused with its line", () => {
  expect(() => parse("- [ ] T001 a\n- [ ] T002 b (depends on T009)")).toThrow("plan.md:2: T002 depends on T009");
});

test("a Spec Kit list keeps the order of its phases, and runs only [P] tasks side by side", () => {
  const plan = `## Phase 1: Setup
- [ ] T001 a
- [ ] T002 [P] b
- [ ] T003 [P] c
## Phase 2: Lending
- [ ] T004 [P] [US1] tests
### Implementation
- [ ] T005 [P] [US1] d
- [ ] T006 [P] [US1] e
- [ ] T007 [US1] f (depends on T005)
- [ ] T008 [US1] g`;
  expect(orderOf(plan).join(", ")).toBe(
    "T001, T002 T001, T003 T001, T004 T002 T003, T005 T004, T006 T004, T007 T005, T008 T006 T007",
  );
});
