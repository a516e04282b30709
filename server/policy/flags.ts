// The spellings of one option, so that a rule which names one of them holds for all.

/** `same` are groups of spellings, and `valued` the letters whose value follows them. */
type Options = { same: string[]; valued?: string };

const ANY: Options = { same: ["--force -f", "--recursive -r -R"] };
const PACKAGES: Options = { same: ["--global -g --location=global", "--save-dev -D", "--yes -y"] };

/** By program, or by program and command. */
const OPTIONS: Record<string, Options> = {
  "git commit": {
    same: ["--no-verify -n", "--all -a", "--message -m", "--file -F", "--signoff -s", "--gpg-sign -S", "--patch -p"],
    valued: "mFcCt",
  },
  "git push": { same: ["--delete -d", "--set-upstream -u", "--dry-run -n", "--all --branches"], valued: "o" },
  "git branch": { same: ["--delete -d", "--move -m", "--copy -c"] },
  "git tag": { same: ["--delete -d", "--annotate -a"], valued: "mFu" },
  "git add": { same: ["--all -A", "--update -u", "--patch -p"] },
  "git rebase": { same: ["--interactive -i", "--exec -x"], valued: "xsX" },
  "git clean": { same: ["--dry-run -n"], valued: "e" },
  "git stash": { same: ["--include-untracked -u", "--all -a"], valued: "m" },
  "git switch": { same: ["--force -f --discard-changes", "--create -c", "--force-create -C"], valued: "cC" },
  "git checkout": { same: [], valued: "bB" },
  "git restore": { same: ["--staged -S", "--worktree -W", "--source -s"], valued: "s" },
  npm: PACKAGES,
  pnpm: PACKAGES,
  yarn: PACKAGES,
  bun: PACKAGES,
  pip: { same: ["--upgrade -U", "--editable -e", "--index-url -i"], valued: "eirc" },
  sed: { same: ["--in-place -i"], valued: "ef" },
  curl: {
    same: ["--insecure -k", "--request -X", "--data -d", "--upload-file -T", "--form -F", "--output -o"],
    valued: "XdTFoHuA",
  },
  docker: { same: ["--volume -v", "--all -a", "--publish -p"] },
  kubectl: { same: ["--namespace -n", "--all-namespaces -A"], valued: "nlo" },
  prettier: { same: ["--write -w"] },
  jest: { same: ["--updateSnapshot -u"] },
  vitest: { same: ["--update -u"] },
};

/** What git reads as a shorter way to write other options. */
function spelledOut(command: string, arg: string): string[] {
  if (command === "git push" && /^[+:]./.test(arg)) return [arg.slice(1), arg.startsWith("+") ? "--force" : "--delete"];
  return command === "git branch" && /^-[DMC]$/.test(arg) ? [arg.toLowerCase(), "--force"] : [arg];
}

export type Spelling = {
  /** The words, with each group of letters as single options. */
  split(words: string[]): string[];
  /** Every spelling of an option. */
  formsOf(flag: string): string[];
};

/** For a command line of `program` that has these words. */
export function spellingOf(program: string, args: string[]): Spelling {
  const command = args.map((arg) => `${program} ${arg}`).find((name) => Object.hasOwn(OPTIONS, name)) ?? program;
  const { same = [], valued = "" } = Object.hasOwn(OPTIONS, command) ? (OPTIONS[command] ?? {}) : {};
  const groups = [...same, ...ANY.same].map((group) => group.split(" "));
  const letters = (word: string): string[] => {
    const group = new RegExp(`^-([a-zA-Z]*?[${valued}]|[a-zA-Z]+$)`).exec(word)?.[1];
    return group ? [...group].map((letter) => `-${letter}`) : [word];
  };
  return {
    split: (words) => words.flatMap(letters).flatMap((word) => spelledOut(command, word)),
    formsOf(flag) {
      const name = flag.split("=")[0] ?? flag;
      // git takes the start of a long option for the whole.
      const isCut = (form: string): boolean => program === "git" && /^--\w{2}/.test(name) && form.startsWith(name);
      const group = groups.find((forms) => forms.includes(flag) || forms.includes(name));
      return [flag, name, ...(group ?? groups.filter((forms) => forms.some(isCut)).flat())];
    },
  };
}
