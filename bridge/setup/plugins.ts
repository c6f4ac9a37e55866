// The settings that start the ACP bridge from the plugins of Neovim and Emacs.
import { type Host, pathsOf, variable } from "../config/host.ts";
import { SETUP } from "../messages/setup.ts";
import type { Client, Start } from "./hosts.ts";

/** Plugin managers each have folders of their own, so a plugin is listed wherever its editor is set up. */
export function editorPlugins(host: Host, start: Start): Client[] {
  const { join } = pathsOf(host);
  const { home, env, platform } = host;
  const xdg = variable(env, "XDG_CONFIG_HOME") ?? join(home, ".config");
  const neovim = [join(xdg, variable(env, "NVIM_APPNAME") ?? "nvim")];
  const emacs = [join(xdg, "emacs"), join(home, ".emacs.d")];
  if (platform === "win32") {
    neovim.push(join(variable(env, "LOCALAPPDATA") ?? join(home, "AppData", "Local"), "nvim"));
    emacs.push(join(variable(env, "APPDATA") ?? join(home, "AppData", "Roaming"), ".emacs.d"));
  }
  const plugin = (folders: string[], ...lines: string[]): Client => ({
    folders,
    instructions: lines.join("\n"),
  });
  // avante gives an agent only PATH and the variables in its settings.
  const withHome = { ...start, env: { [platform === "win32" ? "USERPROFILE" : "HOME"]: home, ...start.env } };
  return [
    plugin(neovim, SETUP.addToPlugin("CodeCompanion", "Neovim"), codeCompanion(start)),
    plugin(neovim, SETUP.addToPlugin("avante", "Neovim"), avante(withHome), SETUP.avanteApproves()),
    plugin(emacs, SETUP.addToPlugin("agent-shell", "Emacs"), agentShell(start), SETUP.startShell()),
  ];
}

/** A JSON string is a string of Lua's and of Emacs Lisp's too, if it has no control character. */
const quote = (text: string): string => JSON.stringify(text);

function luaList(words: string[]): string {
  return `{ ${words.map(quote).join(", ")} }`;
}

function luaTable(env: Start["env"]): string {
  const fields = Object.entries(env).map(([name, value]) => `${name} = ${quote(value)}`);
  return `{ ${fields.join(", ")} }`;
}

function codeCompanion({ command, args, env }: Start): string {
  return `require("codecompanion").setup({
  adapters = { acp = { zcode = function()
    return require("codecompanion.adapters").extend("opencode", {
      name = "zcode",
      formatted_name = "ZCode",
      commands = { default = ${luaList([command, ...args])} },
      env = ${luaTable(env)},
    })
  end } },
  interactions = { chat = { adapter = "zcode" } },
})`;
}

function avante({ command, args, env }: Start): string {
  return `require("avante").setup({
  provider = "zcode",
  acp_providers = { zcode = {
    command = ${quote(command)},
    args = ${luaList(args)},
    env = ${luaTable(env)},
  } },
  behaviour = { auto_approve_tool_permissions = false },
})`;
}

function agentShell({ command, args, env }: Start): string {
  const list = (words: string[]): string => `'(${words.map(quote).join(" ")})`;
  return `(defun zcode ()
  (interactive)
  (require 'agent-shell)
  (agent-shell-start
   :config (agent-shell-make-agent-config
            :identifier 'zcode :mode-line-name "ZCode" :buffer-name "ZCode"
            :shell-prompt "ZCode> " :shell-prompt-regexp "ZCode> "
            :client-maker (lambda (buffer)
                            (acp-make-client
                             :command ${quote(command)}
                             :command-params ${list(args)}
                             :environment-variables ${list(Object.entries(env).map((pair) => pair.join("=")))}
                             :context-buffer buffer)))))`;
}
