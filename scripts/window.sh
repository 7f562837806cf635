# shellcheck shell=bash
# Sourced by the scripts that drive the viewer. Builds it, starts a display of its own, and moves to an empty folder.
# INKPASS names a binary to use in place of building one.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
"$root/scripts/setup" window
if [ -z "${INKPASS:-}" ]; then
    (cd "$root" && cargo build --release --locked)
    INKPASS=$(cd "$root" && realpath "${CARGO_TARGET_DIR:-target}/release/inkpass")
fi
INKPASS=$(realpath "$INKPASS")

scratch=$(mktemp -d)
validation=(--validate)
patience=90
viewer='' server='' window=''
clean_up() {
    for process in $viewer $server; do
        kill "$process" 2>/dev/null || true
        wait "$process" 2>/dev/null || true
    done
    rm -rf "$scratch"
}
trap clean_up EXIT
log=$scratch/log
touch "$log"
mkdir "$scratch/work"
cd "$scratch/work" || exit 1

fail() {
    printf 'FAILED: %s\ntitle: %s\nThe viewer said:\n' "$1" "$(title 2>/dev/null)" >&2
    cat "$log" >&2
    exit 1
}

# await COMMAND...: repeats a command until it succeeds.
await() {
    local deadline=$((SECONDS + patience))
    until "$@"; do
        [ -z "$viewer" ] || kill -0 "$viewer" 2>/dev/null || fail "the viewer ended while waiting for: $*"
        [ "$SECONDS" -lt "$deadline" ] || fail "timed out waiting for: $*"
        sleep 0.05
    done
}

title() { xdotool getwindowname "$window"; }
title_ends() { [[ $(title) == inkpass*$1 ]]; }
find_window() { window=$(xdotool search --onlyvisible --name '^inkpass - '); }
has_ended() { ! kill -0 "$1" 2>/dev/null; }

# start ARGUMENT...: opens the viewer, and waits for its first frame.
start() {
    "$INKPASS" view "${validation[@]}" "$@" 2>"$log" &
    viewer=$!
    await find_window
    xdotool windowmove "$window" 0 0 windowfocus --sync "$window" mousemove --window "$window" 2 2
}

desktop() { timeout 90 "$root/scripts/desktop.py" "$window" "$@" || fail "could not $*"; }

# finish STATUS: presses the close button. The viewer must exit with this status.
finish() {
    local process=$viewer status=0
    desktop close
    viewer=''
    (await has_ended "$process") || { viewer=$process; exit 1; }
    wait "$process" || status=$?
    [ "$status" = "$1" ] || fail "the viewer exited with $status, not $1"
}

Xvfb -displayfd 3 -screen 0 1920x1200x24 -nolisten tcp -noreset 3>"$scratch/display" 2>"$log" &
server=$!
await test -s "$scratch/display"
DISPLAY=:$(cat "$scratch/display")
export DISPLAY WINIT_X11_SCALE_FACTOR=1
unset WAYLAND_DISPLAY WAYLAND_SOCKET
