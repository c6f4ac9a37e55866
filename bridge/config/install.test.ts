import { describe, expect, it, vi } from "vitest";
import { planLaunch } from "./launch-plan.ts";
import { memoryHost } from "./memory-host.test-support.ts";

const MAC = "/Applications/ZCode.app/Contents";
const WINDOWS = "C:\\Users\\me\\AppData\\Local\\Programs\\ZCode";
const ENTRY = "/opt/ZCode/resources/glm/zcode.cjs";

describe("finding ZCode", () => {
  it.each([
    ["darwin", `${MAC}/Resources/glm/zcode.cjs`, `${MAC}/Resources/config/provider/zcode-builtin.json`],
    [
      "darwin",
      `/home/me${MAC}/Resources/glm/zcode.cjs`,
      `/home/me${MAC}/Resources/config/provider/zcode-builtin.json`,
    ],
    [
      "win32",
      `${WINDOWS}\\resources\\glm\\zcode.cjs`,
      `${WINDOWS}\\resources\\config\\provider\\zcode-builtin.json`,
    ],
    ["linux", ENTRY, "/opt/ZCode/resources/config/provider/zcode-builtin.json"],
    [
      "linux",
      "/opt/ZCode/app/resources/glm/zcode.cjs",
      "/opt/ZCode/app/resources/config/provider/zcode-builtin.json",
    ],
    [
      "linux",
      "/home/me/.zcode/runtime/current/agent/zcode.cjs",
      "/home/me/.zcode/runtime/current/agent/provider/zcode-builtin.json",
    ],
  ])("needs no setting and no PATH on %s for %s", (platform, entry, builtin) => {
    const host = memoryHost({ [entry]: "", [builtin]: {} }, { platform });
    expect(planLaunch(host)).toMatchObject({
      command: host.execPath,
      args: [entry],
      entry,
      registry: true,
      env: { ZCODE_BUILTIN_PROVIDER_CONFIG_FILE: builtin },
    });
  });

  it.each([
    ["/mine/zcode.cjs", "/mine/zcode.cjs"],
    ["~/zcode.mjs", "/home/me/zcode.mjs"],
    ["./local.js", "/project/local.js"],
    ["zcode.cjs", "/mine/zcode.cjs"],
    [" ", ENTRY],
  ])("takes ZCODE_BIN=%j to mean %s", (ZCODE_BIN, entry) => {
    const host = memoryHost({ [ENTRY]: "", [entry]: "" }, { env: { ZCODE_BIN, PATH: "/bin:/mine" } });
    expect(planLaunch(host).args).toEqual([entry]);
  });

  it("follows a link on PATH to the script and its built-in table", () => {
    const builtin = "/apps/z/resources/config/provider/zcode-builtin.json";
    const host = memoryHost(
      { "/apps/z/resources/glm/zcode.cjs": "", [builtin]: {}, "/bin/sh": "" },
      { env: { PATH: "/bin" } },
    );
    host.volume.symlinkSync("/apps/z/resources/glm/zcode.cjs", "/bin/zcode");
    expect(planLaunch(host)).toMatchObject({
      command: "/editor/node",
      args: ["/bin/zcode"],
      env: { ZCODE_BUILTIN_PROVIDER_CONFIG_FILE: builtin },
    });
  });

  it("runs an executable itself, with a Node at the end of PATH for a launcher script", () => {
    const plan = planLaunch(memoryHost({ "/home/me/.local/bin/zcode": "" }, { env: { PATH: "/bin" } }));
    expect(plan).toMatchObject({
      command: "/home/me/.local/bin/zcode",
      args: [],
      env: { PATH: "/bin:/editor" },
    });
  });

  it("never takes ZCode from the open project through a relative PATH entry", () => {
    const host = memoryHost({ "/project/zcode": "", zcode: "" }, { env: { PATH: ".::/bin" } });
    expect(() => planLaunch(host)).toThrow("ZCode was not found");
  });

  it("names the cause, the next step and every place on one line", () => {
    expect(() => planLaunch(memoryHost({}, { env: { PATH: "/bin" } }))).toThrow(
      /^ZCode was not found\. .*set ZCODE_BIN.*Searched: \/opt\/ZCode\/resources.*, \/bin\/zcode, .*$/,
    );
  });

  it("does not fall back to another ZCode when ZCODE_BIN is wrong", () => {
    const host = memoryHost({ [ENTRY]: "" }, { env: { ZCODE_BIN: "/opt/ZCode" } });
    expect(() => planLaunch(host)).toThrow("not found at ZCODE_BIN=/opt/ZCode");
  });

  it("refuses a Windows batch file, which only a shell can run", () => {
    const host = memoryHost(
      { "C:\\npm\\zcode.cmd": "" },
      { platform: "win32", env: { ZCODE_BIN: "C:\\npm\\zcode.cmd" } },
    );
    expect(() => planLaunch(host)).toThrow("needs a shell");
  });

  it("drops an inherited built-in file that has gone", () => {
    const host = memoryHost({ [ENTRY]: "" }, { env: { ZCODE_BUILTIN_PROVIDER_CONFIG_FILE: "/gone.json" } });
    const { registry, env } = planLaunch(host);
    expect([registry, env.ZCODE_BUILTIN_PROVIDER_CONFIG_FILE]).toEqual([false, undefined]);
  });
});

describe("choosing Node", () => {
  it("probes nothing when this process is fit", () => {
    const probeSqlite = vi.fn();
    const plan = planLaunch(memoryHost({ [ENTRY]: "", "/usr/bin/node": "" }, { probeSqlite }));
    expect([plan.command, plan.nodeProblem]).toEqual(["/editor/node", undefined]);
    expect(probeSqlite).not.toHaveBeenCalled();
  });

  it.each([
    ["darwin", `${MAC}/Resources/glm/zcode.cjs`, `${MAC}/MacOS/ZCode`],
    ["win32", `${WINDOWS}\\resources\\glm\\zcode.cjs`, `${WINDOWS}\\ZCode.exe`],
    ["linux", ENTRY, "/opt/ZCode/zcode"],
  ])("otherwise uses the app's Electron on %s", (platform, entry, electron) => {
    expect(
      planLaunch(memoryHost({ [entry]: "", [electron]: "" }, { platform, hasSqlite: false })),
    ).toMatchObject({
      command: electron,
      args: [entry],
      env: { ELECTRON_RUN_AS_NODE: "1" },
    });
  });

  it("passes over the project's old Node for a version manager's newest", () => {
    const nvm = (version) => `/home/me/.nvm/versions/node/${version}/bin/node`;
    const probeSqlite = vi.fn((node) => node.includes("v24"));
    const host = memoryHost(
      { [ENTRY]: "", "/editor/node": "", [nvm("v18.1.0")]: "", [nvm("v24.9.0")]: "", [nvm("v24.10.0")]: "" },
      { hasSqlite: false, probeSqlite, env: { PATH: "/editor:/home/me/.nvm/versions/node/v18.1.0/bin" } },
    );
    expect(planLaunch(host).command).toBe(nvm("v24.10.0"));
    expect(probeSqlite.mock.calls.flat()).toEqual([nvm("v18.1.0"), nvm("v24.10.0")]);
  });

  it("gives up after a few probes, and says what is needed", () => {
    const folders = Array.from({ length: 20 }, (_, index) => `/n${index}`);
    const probeSqlite = vi.fn(() => false);
    const host = memoryHost(
      { [ENTRY]: "", ...Object.fromEntries(folders.map((folder) => [`${folder}/node`, ""])) },
      { hasSqlite: false, probeSqlite, env: { PATH: folders.join(":") } },
    );
    expect(planLaunch(host)).toMatchObject({
      command: "/editor/node",
      nodeProblem: expect.stringMatching(/node:sqlite.*Install Node 24/),
    });
    expect(probeSqlite).toHaveBeenCalledTimes(4);
  });
});
