// Programs that create, move and delete files.
import { basename, dirname } from "node:path";
import { SOME, UNKNOWN } from "../effect";
import { pathAgainst } from "../place";
import { does, type Invocation, options, type Program, type Programs, paths, prints, type Use } from "./use";

function writer(valued = ""): Program {
  return ({ args }) => paths("write", options(args, valued).operands);
}

function transfer({ name, args }: Invocation): Use[] {
  const { operands, has, values } = options(
    args,
    `-t --target-directory --exclude --include${name === "install" ? " -m -o -g" : ""}`,
  );
  const [target = ".", ...rest] = [...values("-t --target-directory"), ...operands.toReversed()];
  if (name === "rsync" && (has("-e --rsh") || operands.some((operand) => /^[^/]*:/.test(operand))))
    return does("upload", name);
  if (name === "ln") {
    const [link, targets] = rest.length > 0 ? [target, rest] : [basename(target), [target]];
    // A link lets a later part of the same command write to its target.
    const reached = targets.map((path) =>
      has("-s --symbolic") && !has("-r") ? pathAgainst(link.endsWith("/") ? link : dirname(link), path) : path,
    );
    return [...paths("write", [link]), ...paths("search", reached), ...paths("write", reached)];
  }
  const isFolder =
    target.endsWith("/") && name !== "rsync" && rest.length > 0 && !rest.some((path) => path.includes(UNKNOWN));
  return [
    ...paths("delete", name === "rsync" && args.some((arg) => arg.startsWith("--del")) ? [`${target}/${SOME}`] : []),
    ...paths("search", rest),
    ...paths("delete", name === "mv" || has("--remove-source-files") ? rest : []),
    ...paths("write", [
      ...(isFolder ? rest.map((path) => `${target}/${basename(path)}`) : [target]),
      ...(name === "install" && has("-d") ? rest : []),
    ]),
  ];
}

function chmod({ args }: Invocation): Use[] {
  const [mode = "", ...files] = args.filter((arg) => !/^(-[Rvfc]+|--.*)$/.test(arg));
  const exposes = /^\d*[2367]$|^0*[2-7]\d{3}$|(^|,)[ug]*[oa][ugoa]*[+=][a-zX]*w|[+=][a-zX]*s/.test(mode);
  return [...paths("write", files), ...(exposes ? does("expose", "chmod", mode) : [])];
}

function tar({ args }: Invocation): Use[] {
  const dashed = args.map((arg, index) => (index === 0 && !arg.startsWith("-") ? `-${arg}` : arg));
  const { operands, has, values } = options(dashed, "-f -C -T -I --file --directory --exclude");
  if (has("-I -P -T --to-command --use-compress-program --checkpoint-action --absolute-names"))
    return does("unresolved", "what tar would touch with these options");
  const [archives, folder] = [values("-f --file"), values("-C --directory").reduce(pathAgainst, ".")];
  if (!has("-c -r -u --create --append"))
    return [...paths("read", archives), ...paths("write", has("-x --extract") ? [folder] : [])];
  const members = operands.map((path) => pathAgainst(folder, path));
  return [
    ...paths("write", archives),
    ...paths("search", members),
    ...paths("delete", has("--remove-files") ? members : []),
  ];
}

export const WRITERS: Programs = {
  "rm rmdir unlink rimraf trash trash-put": ({ args }) => paths("delete", options(args).operands),
  shred: ({ args }) => {
    const { operands } = options(args, "-n -s");
    return [...paths("write", operands), ...paths("delete", operands)];
  },
  "split csplit": ({ args }) => {
    const { operands, has, values } = options(args, "-l -b -n -a -C -f");
    if (has("--filter")) return does("unresolved", "the filter that split would run");
    return [...paths("read", operands.slice(0, 1)), ...paths("write", [values("-f")[0] ?? operands[1] ?? "."])];
  },
  "chown chgrp chattr setfacl": ({ name, args }) => [
    ...does("expose", name),
    ...paths("write", options(args).operands.slice(1)),
  ],
  tee: ({ args, stdin }) => {
    const { operands } = options(args);
    return [
      ...paths("write", operands),
      ...operands.map((path): Use => ({ kind: "fills", path, text: stdin ?? "" })),
      ...prints(stdin ?? ""),
    ];
  },
  "dos2unix unix2dos mkfifo sponge mkdirp": writer(),
  mkdir: writer("-m"),
  touch: writer("-d -t -r"),
  truncate: writer("-s -r"),
  "cp mv ln install rsync": transfer,
  chmod,
  mktemp: ({ args, place }) => {
    const { operands, has, values } = options(args, "-p");
    const folder = values("-p --tmpdir")[0] ?? (operands[0] && !has("-t --tmpdir") ? dirname(operands[0]) : place.temp);
    return [...paths("write", [`${folder}/${SOME}`]), ...prints(`${folder}/${SOME}`)];
  },
  dd: ({ args }) =>
    args.flatMap((arg) => (/^[io]f=/.test(arg) ? paths(arg[0] === "i" ? "read" : "write", [arg.slice(3)]) : [])),
  patch: ({ args }) => {
    const { operands, has, values } = options(args, "-p -i -d -o");
    const changed = [...values("-d -o --directory --output"), operands[0] ?? "."];
    return [...paths("read", [...values("-i"), ...operands]), ...paths("write", has("--dry-run") ? [] : changed)];
  },
  tar,
  zip: ({ args }) => {
    const { operands, has } = options(args, "-x");
    return [
      ...paths("delete", has("-m --move") ? operands.slice(1) : []),
      ...paths("write", operands.slice(0, 1)),
      ...paths("search", operands.slice(1)),
    ];
  },
  unzip: ({ args }) => {
    const { operands, has, values } = options(args, "-d");
    return [...paths("read", operands.slice(0, 1)), ...paths("write", has("-l -p -t") ? [] : [values("-d")[0] ?? "."])];
  },
  "gzip gunzip bzip2 bunzip2 xz unxz zstd": ({ args }) => {
    const { operands, has } = options(args);
    return [...paths("search", operands), ...paths("write", has("-c -l -t --stdout") ? [] : operands)];
  },
};
