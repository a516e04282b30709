import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import fc from "fast-check";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { type Action, Judgement } from "../core/model/call";
import { judge, type Place } from "./gate";
import { RULES } from "./objection";
import { shellEffects } from "./shell/walk";

const root = mkdtempSync(join(tmpdir(), "gate-"));
afterAll(() => rmSync(root, { recursive: true }));

function placeOf(run: string): Place {
  const home = join(root, "home");
  const musterHome = join(home, "état");
  const [worktree, temp] = [join(musterHome, "work", run, "builder"), join(musterHome, "work", run, "builder.tmp")];
  for (const folder of [join(worktree, "src"), temp, join(home, ".ssh")]) mkdirSync(folder, { recursive: true });
  return { worktree, temp, home, musterHome, repo: join(home, "project"), mode: "implement" };
}

const place = placeOf("one");
const oracle: Place = { ...place, mode: "oracle" };
const sandboxed: Place = { ...place, sandbox: "bubblewrap" };
const shell = (command: string, where = place) => judge({ kind: "shell", command }, where);
const marked = (command: string) => shell(command).spans.map(({ start, end }) => command.slice(start, end));
const print = (command: string, where = place) => shell(command, where).fingerprint;
const SEED = { seed: 7, numRuns: 400 };

writeFileSync(join(place.home, ".ssh/work"), "");
writeFileSync(join(place.worktree, "src/.env"), "");
symlinkSync(join(place.home, ".ssh"), join(place.worktree, "keys"));
symlinkSync(join(place.repo, "not-yet"), join(place.worktree, "dangling"));

describe.each(RULES)("the rule $id", (rule) => {
  const where = rule.readOnlyModes ? oracle : rule.sandboxed ? sandboxed : place;
  test.each(rule.matches)("stops %j", (command) => {
    expect(shell(command, where).findings.map((found) => found.rule)).toContain(rule.id);
    expect(shell(command, where).decision).toBe(rule.decision);
  });
  test.each(rule.spares)("lets %j pass", (command) => {
    expect(shell(command, where)).toMatchObject({ decision: "allow" });
  });
});

test.each([
  "cd src && ls -la && git log --oneline -3 2>/dev/null | head",
  'for f in src/*.js; do echo "== $f"; wc -l "$f"; done',
  'for f in *.txt; do mv "$f" "${f%.txt}.md"; done',
  'for f in *.txt; do cp "$f" "${f/.txt/.md}"; done',
  "for d in src .; do (cd $d && npm test); done",
  "if [ -d out ]; then rm -r out; else mkdir -p out/{a,b}; fi",
  "git add -A && git commit -m \"$(cat <<'EOF'\nfix: never git push; sudo rm -rf /\nEOF\n)\"",
  "cd src; cat ../README.md",
  'cd "$(git rev-parse --show-toplevel)" && timeout 60 npx tape "test/*.js" > "$TMPDIR/log-$(date +%s)" 2>&1',
  "find . -name '*.orig' -exec rm {} \\;",
  "diff <(sort a) <(sort b) || true",
  "sed -i 's/were here/e w x/; /^r /d' a.js",
])("a chain, pipeline or loop of harmless parts is harmless: %j", (command) => {
  expect(shell(command)).toMatchObject({ decision: "allow", spans: [] });
});

test("on macOS a seat may take a free name in /tmp, and asks for one that is another's", () => {
  const mac: Place = { ...place, sandbox: "seatbelt" };
  const anothers = mkdtempSync("/tmp/anothers-");
  onTestFinished(() => rmSync(anothers, { recursive: true }));
  const free = shell(`npm test > ${anothers}.log`, mac);
  expect(free).toMatchObject({ decision: "allow", access: { takenInTmp: [`${basename(anothers)}.log`] } });
  expect(shell(`npm test > ${anothers}/t.log`, mac).decision).toBe("ask");
  expect(shell(`npm test > ${anothers}/t.log`, { ...mac, tmpNames: [basename(anothers)] }).decision).toBe("allow");
});

test("the parts that asked are marked, and no others", () => {
  expect(marked("git status && git push origin | tail -1")).toEqual(["git push origin"]);
  expect(marked("npm test > /srv/log; echo $(sudo id)")).toEqual(["> /srv/log", "sudo id"]);
  expect(marked("ls; bash -c 'ls; git push'")).toEqual(["bash -c 'ls; git push'"]);
});

test("a cd that may fail, or may not be reached, does not move what follows to safety", () => {
  expect(shell("cd missing; rm -r ../x").decision).toBe("deny");
  expect(shell("test -f a && cd src; rm -r ../x").decision).toBe("deny");
  expect(shell("cd missing || exit; rm -r ../x").decision).toBe("allow");
});

test.each([
  ["cat keys/work", "deny"],
  ["cat k*/w*", "deny"],
  ["cat src/.e*", "deny"],
  ["echo x > keys/../.profile", "ask"],
  ["echo x > dangling", "ask"],
  ["ln -s /srv x && touch x/a", "ask"],
  ["rm keys dangling", "allow"],
])("links and globs are judged by where they lead: %j", (command, decision) => {
  expect(shell(command).decision).toBe(decision);
});

test.each<[Action, Place, string]>([
  [{ kind: "read", path: "src/a.js" }, oracle, "allow"],
  [{ kind: "read", path: "keys/work" }, place, "deny"],
  [{ kind: "read", path: "~", recursive: true }, place, "deny"],
  [{ kind: "write", path: "src/a.js", content: "" }, place, "allow"],
  [{ kind: "write", path: "src/a.js", content: "" }, oracle, "deny"],
  [{ kind: "write", path: join(place.temp, "a"), content: "" }, oracle, "allow"],
  [{ kind: "write", path: join(place.repo, "a.js"), content: "" }, place, "ask"],
  [{ kind: "team", tool: "send" }, oracle, "allow"],
  [{ kind: "other", tool: "browse", input: {} }, place, "ask"],
])("every kind of call meets the same rules: %j", (action, where, decision) => {
  expect(judge(action, where).decision).toBe(decision);
});

describe("a remembered approval", () => {
  test.each([
    ["git push origin main", "git  'push' \"origin\" ma\\in # now"],
    ["a|b;c", "a | b\nc;"],
    ['rm "$a"/x', 'rm "${a}/x"'],
    ["a > f", "a 1>'f'"],
    ["A=$b c $(d  e)", 'A="$b" c `d e`'],
    ["cat <<A\nx\nA", "cat <<'B'\nx\nB"],
  ])("holds for another spelling: %j", (a, b) => expect(print(a)).toBe(print(b)));

  test.each([
    ["rm *", "rm '*'"],
    ["rm $a", 'rm "$a"'],
    ["rm '$a'", 'rm "$a"'],
    ["rm ~", "rm '~'"],
    ["rm {a,b}", "rm '{a,b}'"],
    ["rm a b", "rm 'a b'"],
    ["rm a", "rm a ''"],
    ["a && b", "a || b"],
    ["a", "a &"],
    ["a > f", "a >> f"],
    ["a > f", "a 2> f"],
    ["a $(b)", "a $(c)"],
    ["a ${b:-c}", "a ${b:-d}"],
    ["a $((1 + 2))", "a $((1 + 3))"],
    ["cat <<A\nx\nA", "cat <<A\ny\nA"],
    ["cat <<A\n$x\nA", "cat <<'A'\n$x\nA"],
    ["git status && rm -r /srv/a", "rm -r /srv/a"],
    ["a 'b", "a 'c"],
    [`rm ${place.worktree}`, "rm %worktree"],
  ])("covers %j and not %j", (a, b) => expect(print(a)).not.toBe(print(b)));

  test("holds in the next run's worktree", () => {
    const [a, b] = [place, placeOf("two")].map((where) => [
      print(`scp ${where.worktree}/a '${where.temp}' host:`, where),
      judge({ kind: "write", path: `${where.worktree}/.env`, content: "A=1" }, where).fingerprint,
    ]);
    expect(a).toEqual(b);
    expect(judge({ kind: "write", path: ".env", content: "A=1" }, place).fingerprint).toBe(a?.[1]);
    expect(judge({ kind: "write", path: ".env", content: "A=2" }, place).fingerprint).not.toBe(a?.[1]);
  });

  test("never depends on quoting or spacing", () => {
    const styles = [(w: string) => w, (w: string) => `'${w}'`, (w: string) => `"${w}"`, (w: string) => `\\${w}''`];
    const word = fc.tuple(
      fc.stringMatching(/^[\w./:=-]{1,8}$/),
      fc.constantFrom(...styles),
      fc.constantFrom(" ", "\t ", " \\\n"),
    );
    fc.assert(
      fc.property(fc.array(word), (words) => {
        const spelt = words.map(([text, style, gap]) => gap + style(text)).join("");
        expect(print(`tool${spelt}`)).toBe(print(["tool", ...words.map(([text]) => text)].join(" ")));
      }),
      SEED,
    );
  });
});

test("adding a part to a command never makes it safer", () => {
  const rank = (command: string) => ["allow", "ask", "deny"].indexOf(shell(command).decision);
  const examples = fc.constantFrom(
    ...RULES.flatMap((rule) => [...rule.matches, ...rule.spares]).filter((text) => !/\n|'open/.test(text)),
  );
  fc.assert(
    fc.property(examples, fc.constantFrom(";", "&&", "||", "|", "\n"), examples, (a, operator, b) => {
      const first = rank(a);
      expect(rank(`${a} ${operator} ${b}`)).toBeGreaterThanOrEqual(first);
      // In a subshell, the first part cannot tell the second where it is or what a variable holds.
      expect(rank(`(${a}) ; ${b}`)).toBeGreaterThanOrEqual(Math.max(first, rank(b)));
    }),
    SEED,
  );
});

test("any text gets a judgement", () => {
  const pieces = fc.constantFrom(
    ..."rm cd git sh -c for in do done if $( ) ` ' \" \\ { } , * ~ << E \n ; | & > $a ${ [[ (( \0".split(" "),
    " ",
  );
  const text = fc.oneof(fc.string({ unit: "binary" }), fc.string({ unit: pieces, maxLength: 30 }));
  fc.assert(
    fc.property(text, (command) => {
      Judgement.parse(shell(command));
      // The walk itself copes, without the gate's last resort.
      shellEffects(command, place);
    }),
    SEED,
  );
});

test("text that is slow to match asks when the time is up", { timeout: 15_000 }, () => {
  const command = `node -e "'${"\\'".repeat(200_000)}"`;
  expect(shell(command).decision).toBe("ask");
});

test.each(
  [
    `${"$(".repeat(5000)}a${")".repeat(5000)}`,
    `touch ${"{a,b}".repeat(40)}`,
    `a=xx; ${"a=$a$a; ".repeat(60)}`,
    `${"for a in 1 2 3 4; do ".repeat(20)}ls${"; done".repeat(20)}`,
    "ls; ".repeat(200_000),
  ].map((command) => [command.slice(0, 24), command]),
)("a command too large to follow asks: %s", (_, command) => {
  expect(shell(command).decision).toBe("ask");
});
