#!/usr/bin/env bash
# Follows the editor guide in a real Zed, and saves the screen at the dialog of /undo.
# pictures.ts runs it with an empty HOME, in namespaces that have no network and end every process.
set -euo pipefail
editor=$1 picture=$2 dist=$PWD/dist

cp -R docs/examples/demo/. "$HOME"
cd "$HOME"
export $(node "$dist/fake-zcode.js" install fake --build 0.18.0 --script fix-total.json --home .)
export ZCODE_ACP_DEFAULT_MODE=edit
export DISPLAY=:87 XDG_RUNTIME_DIR=$HOME ZED_ALLOW_EMULATED_GPU=1 ZED_ALLOW_ROOT=true
export VK_ICD_FILENAMES=$(echo /usr/share/vulkan/icd.d/lvp_icd.*.json)

mkdir -p .config/zed
cat >.config/zed/settings.json <<JSON
{
  "theme": "One Light",
  "title_bar": { "show_onboarding_banner": false, "show_sign_in": false },
  "auto_update": false,
  "telemetry": { "diagnostics": false, "metrics": false },
  "session": { "trust_all_worktrees": true },
  "enable_language_server": false,
  "project_panel": { "starts_open": false },
  "agent": { "default_width": 640 },
  "agent_servers": {
    "ZCode": { "type": "custom", "command": "sh", "args": ["-c", "node $dist/zcode-acp-bridge.js | tee $HOME/acp.jsonl"] }
  }
}
JSON
cat >.config/zed/keymap.json <<'JSON'
[{ "bindings": { "f6": ["agent::NewExternalAgentThread", { "agent": { "custom": { "name": "ZCode" } } }] } }]
JSON

wait_until() {
  local deadline=$((SECONDS + 180))
  while ((SECONDS < deadline)); do
    "$@" >/dev/null 2>&1 && return
    sleep 1
  done
  import -window root "$HOME/last-screen.png"
  echo "Timed out: $*" >&2
  exit 1
}

# Zed gives no sign that it has drawn a change or is ready for keys.
let_zed_draw() { sleep 10; }

# Zed ignores the key until it has loaded its agent panel.
open_thread() {
  xdotool key F6
  let_zed_draw
  test -f acp.jsonl
}

prompt() {
  xdotool type --delay 60 "$1"
  let_zed_draw
  xdotool key Return
}

# With no lock file and no socket file, the display exists only in this network namespace.
Xvfb "$DISPLAY" -nolock -nolisten unix -screen 0 1200x900x24 -extension Composite >xvfb.log 2>&1 &
wait_until xdotool getdisplaygeometry
openbox >openbox.log 2>&1 &
"$editor" shop shop/cart.js >zed.log 2>&1 &
wait_until xdotool search --onlyvisible --name cart.js
let_zed_draw
# The function key F11 makes Zed fill the screen.
xdotool key F11
wait_until open_thread
wait_until grep available_commands_update acp.jsonl
let_zed_draw

prompt "The total is too low. Fix it."
wait_until grep end_turn acp.jsonl
let_zed_draw
prompt "/undo "
wait_until grep session/request_permission acp.jsonl
let_zed_draw
let_zed_draw
import -window root -strip "$picture"
