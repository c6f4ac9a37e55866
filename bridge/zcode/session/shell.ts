// Tells whether a shell command can change its shell's folder. In doubt, it can.

/** Words that change the folder, or that run other words in the same shell: in bash, zsh and cmd. */
const SHELL_WORDS = new Set(
  [
    "cd chdir pushd popd . source eval trap alias builtin command call enable fc mapfile readarray",
    "if then elif else for foreach select while until do case function time repeat noglob nocorrect",
  ].flatMap((words) => words.split(" ")),
);

/** The name of a command, after any assignments, if the shell has nothing to expand in either. */
const PLAIN_NAME = /^(?:\w+=[\w./:,-]*\s+)*([\w./][\w./+-]*)(?:\s|$)/;
/** cmd needs no blank after `cd`, and runs a batch file in its own process. */
const CMD_FORMS = /^(cd|chdir)[./]|\.(bat|cmd)$/;

/** Quotes are not parsed: a separator inside one only adds a piece to check. */
export function mayChangeFolder(command: string): boolean {
  return command.split(/[;&|()\n]/).some((piece) => {
    if (!piece.trim()) return false;
    const name = PLAIN_NAME.exec(piece.trim())?.[1]?.toLowerCase();
    return name === undefined || SHELL_WORDS.has(name) || CMD_FORMS.test(name);
  });
}
