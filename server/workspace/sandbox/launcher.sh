# shellcheck shell=bash
# The quick launcher, for an agent's command under bubblewrap. Most commands end at once and say little, and Node takes
# longer to start than they run. So this starts the command, and hands it to launcher.ts as soon as there is anything
# to watch, mask or explain.
# Usage: bash -p launcher.sh TICKET_FILE. quick-ticket.ts writes TICKET_FILE.sh, which sets the variables ticket_*.

. "$1.sh" || exit
: "${ticket_launcher:?This ticket has been used.}" >"$1.sh"

# A pattern that bash cannot read counts as matching.
matches() {
  [[ $1 =~ $2 ]]
  (($? != 1))
}

# Before 5.1, a `read` that runs out of time can lose a byte. And launcher.ts knows what to do if a hidden file has gone.
can_start() {
  local path
  ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 501)) && hash setsid 2>/dev/null || return
  for path in "${ticket_hidden[@]}"; do [[ -e $path ]] || return; done
}

# Makes the options with which `env` removes what commandEnv would.
find_removed() {
  local LC_ALL=C inherited name
  mapfile -d '' inherited <"/proc/$$/environ" || exit
  for name in "${inherited[@]%%=*}"; do
    if [[ $ticket_changed == *" ${name,,} "* ]] ||
      { [[ $ticket_kept != *" $name "* ]] && matches "${name,,}" "$ticket_secret"; }; then
      ticket_removed+=(-u "$name")
    fi
  done
}

# Reads the start of the output into `output`. Succeeds if that is all of it, and it needs no mask and no notice.
read_plain() {
  local LC_ALL=C ending secret lines
  IFS= read -r -d '' -n "$ticket_bytes" -t "$ticket_patience" -u 7 output
  ending=$?
  # `read` has stopped at a null byte, which no variable can hold.
  ((ending == 0 && ${#output} < ticket_bytes)) && null='\0'
  ((ending == 1)) || return
  for secret in "${ticket_masked[@]}"; do [[ $output != *"$secret"* ]] || return; done
  mapfile lines <<<"$output"
  ((${#lines[@]} <= ticket_lines)) && ! matches "${output,,}" "$ticket_telling"
}

has_notices() {
  local notice
  for notice in "$ticket_record.ended" "${ticket_record%/*}"/*.news; do [[ -e $notice ]] && return; done
}

if ! can_start; then
  rm -f "$1.sh" "$1.script"
  exec "${ticket_launcher[@]}" "$1"
fi

ticket_removed=()
find_removed
# Descriptors: 3 the command's code, 4 its lifeline, 5 the ticket, 7 its output, 9 the real stderr, since bash reports
# on its own that a child was killed.
exec 3<"$1.script" 5<"$1" 9>&2 2>/dev/null || exit
coproc {
  # bash closes the pipes of a coprocess that has ended, so it waits until they are copied.
  read -r || exit
  # Nothing else that is open, here or in the agent's program, may reach the command.
  for ticket_open in /proc/self/fd/*; do
    ticket_open=${ticket_open##*/}
    ((ticket_open > 3)) && exec {ticket_open}<&-
  done
  exec env "${ticket_removed[@]}" "${ticket_start[@]}" 4<&0 </dev/null 2>&1
}
group=$COPROC_PID
exec 7<&"${COPROC[0]}" 4>"/proc/self/fd/${COPROC[1]}" {COPROC[0]}<&- {COPROC[1]}>&- || exit
# A command that ends its own group leaves nobody to read the lifeline.
trap '' PIPE
TZ=UTC printf -v since '%(%FT%T)T.%.3sZ' "${EPOCHREALTIME%[.,]*}" "${EPOCHREALTIME#*[.,]}"
printf '{%s,"since":"%s","group":%d},"launcher":%d}' "$ticket_written" "$since" "$group" $$ 2>&9 >"$ticket_record" || exit
echo >&4
# Only now, so that the server always finds the ticket or the record.
rm -f "$1" "$1.sh" "$1.script"

output='' null=''
if read_plain; then
  # bubblewrap holds the output open for as long as the command runs.
  wait "$group"
  code=$?
  if ! ((code != 0 && ticket_offline)) && ! has_notices; then
    echo >&4
    printf %s "$output"
    exit "$code"
  fi
fi

# The second `cat` goes on reading once the launcher has left, so that a process in the background can still print.
exec 8< <(
  exec <&7 3<&- 4>&- 5<&- 7<&- 9>&-
  printf "%s$null" "$output"
  exec setsid /bin/sh -c 'cat; exec cat >/dev/null'
)
exec 6> >(exec "${ticket_launcher[@]}" --take-over "$group" "$since" 2>&9 6<&8 7<&- 8<&- 9>&-)
launcher=$!
exec 4>&- 7<&- 8<&-
wait "$group"
echo $? >&6
wait "$launcher"
