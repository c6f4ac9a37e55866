// The errors of tasks and reviews that a person must act on. An error that only the host's model can cause and
// correct, such as a wrong argument, stays in the code, in English.
import { listed, message } from "./message.ts";

export const TASK_ERRORS = {
  noTask: message({
    en: (id: string) =>
      `There is no task ${JSON.stringify(id)}. To list the tasks, call zcode_task_poll with no taskId, or run \`zcode-agent-help tasks\`.`,
    zh: (id) =>
      `任务 ${JSON.stringify(id)} 不存在。要列出任务，请调用 zcode_task_poll（不带 taskId），或运行 \`zcode-agent-help tasks\`。`,
  }),
  damaged: message({
    en: (file: string, cause: string) =>
      `Cannot read ${file}: ${cause}. The task's work is still in that folder. ` +
      "Fix the file, or copy what you need and delete the folder.",
    zh: (file, cause) =>
      `无法读取 ${file}：${cause}。任务的成果仍在该目录中。请修复此文件，或取出所需内容后删除该目录。`,
  }),
  recordTooLarge: message({
    en: (mib: number) => `it is over the limit of ${mib} MiB`,
    zh: (mib) => `文件超过了 ${mib} MiB 的上限`,
  }),
  recordNotJson: message({ en: "it is not JSON in UTF-8", zh: "文件不是 UTF-8 编码的 JSON" }),
  recordTooNew: message({
    en: (version: unknown) => `its formatVersion, ${version}, needs a later zcode-mcp-server`,
    zh: (version) => `其 formatVersion 为 ${version}，需要更新版本的 zcode-mcp-server`,
  }),
  folderLocked: message({
    en: (folder: string) => `Another server has held the lock on ${folder} for 300 s. Try again later.`,
    zh: (folder) => `另一个服务器已锁定 ${folder} 达 300 秒。请稍后重试。`,
  }),
  folderUnwritable: message({
    en: (folder: string, code: string) => `Cannot write in ${folder} (${code}). Set ZCODE_BRIDGE_TASK_DIR.`,
    zh: (folder, code) => `无法写入 ${folder}（${code}）。请设置 ZCODE_BRIDGE_TASK_DIR。`,
  }),
  reviewLocked: message({
    en: (file: string, seconds: number) =>
      `Another server has held ${file} for ${seconds} s. ` +
      "Try again later, or set ZCODE_BRIDGE_REVIEW_LOCK=0 to let reviews run at the same time.",
    zh: (file, seconds) =>
      `另一个服务器已占用 ${file} 达 ${seconds} 秒。请稍后重试，或设置 ZCODE_BRIDGE_REVIEW_LOCK=0 以允许同时审查。`,
  }),
  runsElsewhere: message({
    en: (id: string, pid: number | undefined) =>
      `Another server (process ${pid}) is running task ${id}. Until the task ends, you can only read its state.`,
    zh: (id, pid) => `另一个服务器（进程 ${pid}）正在运行任务 ${id}。任务结束前只能查看其状态。`,
  }),
  tooMany: message({
    en: (limit: number, oldest: string | undefined, folder: string | undefined) =>
      `The limit of ${limit} tasks of this kind is reached, and each is running or has unapplied work. ` +
      `Discard one with zcode_task_cancel, or apply one. The oldest is ${oldest}, in ${folder}. ` +
      "`zcode-agent-help tasks list` shows them all.",
    zh: (limit, oldest, folder) =>
      `此类任务已达 ${limit} 个的上限，且每个都在运行或有未应用的成果。` +
      `请用 zcode_task_cancel 丢弃一个，或应用一个。最早的是 ${oldest}，位于 ${folder}。` +
      "`zcode-agent-help tasks list` 可列出全部任务。",
  }),
  diskFull: message({
    en: (folder: string, mib: number) =>
      `The disk of ${folder} needs ${mib} MiB free. Discard tasks, or set ZCODE_BRIDGE_TASK_DIR.`,
    zh: (folder, mib) =>
      `${folder} 所在的磁盘需要 ${mib} MiB 可用空间。请丢弃一些任务，或设置 ZCODE_BRIDGE_TASK_DIR。`,
  }),
  tooManyFiles: message({
    en: (root: string, files: string) =>
      `${root} holds over ${files} files that git does not ignore, which is the limit for a task.`,
    zh: (root, files) => `${root} 中未被 git 忽略的文件超过了任务的上限（${files} 个）。`,
  }),
  tooManyBytes: message({
    en: (root: string, gib: number) =>
      `${root} holds over ${gib} GiB of files that git does not ignore, which is the limit for a task.`,
    zh: (root, gib) => `${root} 中未被 git 忽略的文件超过了任务的上限（${gib} GiB）。`,
  }),
  untrusted: message({
    en: (file: string) =>
      `ZCode would load ${file}, which can start programs and change permissions. ` +
      "If you trust this project, set ZCODE_BRIDGE_TRUST_PROJECT_CONFIG=1 for the server.",
    zh: (file) =>
      `ZCode 会加载 ${file}，该文件可以启动程序和更改权限。` +
      "如果你信任此项目，请为服务器设置 ZCODE_BRIDGE_TRUST_PROJECT_CONFIG=1。",
  }),
  notFolder: message({
    en: (folder: string) =>
      `cwd ${JSON.stringify(folder)} is not a folder. Pass the project's absolute path.`,
    zh: (folder) => `cwd ${JSON.stringify(folder)} 不是目录。请传入项目的绝对路径。`,
  }),
  noWorktree: message({
    en: (id: string, access: string) => `Task ${id} has access "${access}", so it has no worktree to apply.`,
    zh: (id, access) => `任务 ${id} 的 access 为“${access}”，没有可应用的副本。`,
  }),
  neverBegan: message({
    en: (id: string) => `Task ${id} was interrupted before it began. Start a new task.`,
    zh: (id) => `任务 ${id} 尚未开始就被中断。请新建任务。`,
  }),
  copyGone: message({
    en: (id: string, folder: string) => `The folder of task ${id}, ${folder}, is gone.`,
    zh: (id, folder) => `任务 ${id} 的目录 ${folder} 已不存在。`,
  }),
  projectGone: message({
    en: (root: string) => `The project ${root} is gone. If it has moved, pass its new path as cwd.`,
    zh: (root) => `项目 ${root} 已不存在。如果项目已移动，请通过 cwd 传入新路径。`,
  }),
  keepsCwd: message({
    en: (id: string, cwd: string) =>
      `Task ${id} keeps its cwd, ${cwd}. Start a new task for another project.`,
    zh: (id, cwd) => `任务 ${id} 的 cwd 固定为 ${cwd}。如需处理其他项目，请新建任务。`,
  }),
  otherProject: message({
    en: (named: string, commit: string, id: string, root: string) =>
      `${named} is another project: it lacks commit ${commit}, on which task ${id} began in ${root}. ` +
      `\`zcode-agent-help tasks diff ${id}\` prints the task's patch.`,
    zh: (named, commit, id, root) =>
      `${named} 是另一个项目：任务 ${id} 始于 ${root} 的提交 ${commit}，而该项目没有此提交。` +
      `\`zcode-agent-help tasks diff ${id}\` 可输出任务的补丁。`,
  }),
  cannotMigrate: message({
    en: (id: string, root: string, cause: string) =>
      `Task ${id} is from version 0.2.0, and its migration needs the repository ${root} (${cause}). ` +
      "If the project has moved, continue or apply the task with the new cwd.",
    zh: (id, root, cause) =>
      `任务 ${id} 来自 0.2.0 版本，迁移时需要仓库 ${root}（${cause}）。` +
      "如果项目已移动，请用新的 cwd 继续或应用该任务。",
  }),
  applyFailed: message({
    en: (root: string, cause: string) =>
      `Nothing was applied in ${root}, and the task is intact. The cause: ${cause}`,
    zh: (root, cause) => `未在 ${root} 中应用任何修改，任务完好无损。原因：${cause}`,
  }),
  applyUnfinished: message({
    en: (id: string, cause: string) =>
      `An apply of task ${id} is unfinished, and cannot be completed or rolled back now: ${cause}. ` +
      "The next call about the task tries again.",
    zh: (id, cause) =>
      `任务 ${id} 的应用操作尚未结束，目前无法完成或回滚：${cause}。下次操作该任务时会重试。`,
  }),
  rollBackFailed: message({
    en: (cause: string, rollBackCause: string, root: string) =>
      `The apply failed (${cause}), and so did its roll-back (${rollBackCause}). ` +
      `${root} may hold a part of the changes. No file is lost: the next call about the task rolls back again.`,
    zh: (cause, rollBackCause, root) =>
      `应用失败（${cause}），回滚也失败了（${rollBackCause}）。` +
      `${root} 中可能留有部分修改。文件不会丢失：下次操作该任务时会再次回滚。`,
  }),
  changedMeanwhile: message({
    en: (paths: string) => `${paths} changed during the apply`,
    zh: (paths) => `${paths} 在应用过程中被修改`,
  }),
  conflict: message({
    en: (root: string, paths: string) =>
      `Nothing was applied. The task's changes conflict with later changes in ${root}: ${paths}. ` +
      "Continue the task with zcode_task, so that it gets the user's version and merges the two. Then apply again.",
    zh: (root, paths) =>
      `未应用任何修改。任务的修改与 ${root} 中后来的修改冲突：${paths}。` +
      "请用 zcode_task 继续该任务，让它取得用户的版本并合并，然后再次应用。",
  }),
  bothAdded: message({
    en: (path: string) => `${path}: the task added it, and the user has something else at that path.`,
    zh: (path) => `${path}：任务新增了此文件，而用户在该路径已有其他内容。`,
  }),
  removedAndChanged: message({
    en: (path: string) => `${path}: the task removed it, and the user changed it.`,
    zh: (path) => `${path}：任务删除了此文件，而用户修改了它。`,
  }),
  unmergeable: message({
    en: (path: string) =>
      `${path}: the task changed it, and the user removed it or made a change that cannot be merged as text.`,
    zh: (path) => `${path}：任务修改了此文件，而用户删除了它，或做了无法按文本合并的修改。`,
  }),
  atLine: message({
    en: (line: number) => `at line ${line}:`,
    zh: (line) => `第 ${line} 行：`,
  }),
  longLine: message({
    en: (length: number) => `(a line of ${length} characters)`,
    zh: (length) => `（此行有 ${length} 个字符）`,
  }),
  markersLeft: message({
    en: (paths: string) =>
      `Nothing was applied. The task has left conflict markers in ${paths}. ` +
      "Continue the task with zcode_task, and tell it to resolve them.",
    zh: (paths) =>
      `未应用任何修改。任务在 ${paths} 中留下了冲突标记。请用 zcode_task 继续该任务，让它解决冲突。`,
  }),
  paths: message({
    en: (named: string[], more: number) => `${listed(named)}${more > 0 ? ` and ${more} more` : ""}`,
    zh: (named, more) => `${listed(named)}${more > 0 ? ` 及另外 ${more} 个文件` : ""}`,
  }),
  hiddenWork: message({
    en: (names: string[]) =>
      `The copy's git repository has work that may be missing from its files: ${listed(names)}. Only the files are applied.`,
    zh: (names) => `副本的 git 仓库中可能有未体现在文件里的成果：${listed(names)}。只有文件会被应用。`,
  }),
  notMerged: message({
    en: (path: string, savedAt: string) =>
      `${path} could not be merged, so the copy got the user's version. The task's version is at ${savedAt}.`,
    zh: (path, savedAt) => `${path} 无法合并，副本已改用用户的版本。任务的版本保存在 ${savedAt}。`,
  }),
  checkStillFails: message({
    en: (rounds: number) => `The check still fails after ${rounds} rounds. See check.output.`,
    zh: (rounds) => `经过 ${rounds} 轮修改，检查仍未通过。详见 check.output。`,
  }),
  nobodyAnswered: message({ en: "Nobody answered.", zh: "无人应答。" }),
  unanswered: message({
    en: (tool: string, command: string | undefined) =>
      `Nobody answered the request to ${command ? `run ${command}` : `use ${tool}`}, so the work may be incomplete.`,
    zh: (tool, command) => `${command ? `运行 ${command}` : `使用 ${tool}`} 的请求无人应答，工作可能不完整。`,
  }),
  howToAllow: message({
    en: "To run a command without approval, the user can add it to the server's ZCODE_BRIDGE_ALLOW.",
    zh: "如需免批准运行某条命令，用户可将它加入服务器的 ZCODE_BRIDGE_ALLOW。",
  }),
};
