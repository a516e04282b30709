// What the launcher and the quick launcher share. bash reads these patterns too, so they are in lower case, and keep to POSIX.

export const REFUSED_WRITE = process.platform === "darwin" ? /operation not permitted/i : /read-only file system/i;
export const REFUSED_CONNECTION =
  /enotfound|eai_again|econnrefused|enetunreach|resolve host|name resolution|network is unreachable|connection refused|(failed|unable) to connect|(could not|couldn't|cannot|can't) connect|fetch failed|dial tcp|tunnel/i;
/** bubblewrap gives up, before the command starts, if a path such as an entry of /tmp goes away while it is being mounted. */
export const LOST_MOUNT = /^bwrap: .*(no such file or directory|mount table|can't create file)/i;

/** Outside the sandbox: ends the command's process group if the launcher dies without a word on descriptor 4. */
export const LIFELINE = `(read -r _ <&4 || kill -KILL 0) >/dev/null 2>&1 3<&- &
exec "$@" 4<&-`;
