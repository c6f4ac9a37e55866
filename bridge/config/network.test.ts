import { expect, test } from "vitest";
import { listen } from "../bin/machine.test-support.ts";
import { createHttp } from "./http.ts";
import { planLaunch } from "./launch-plan.ts";
import { memoryHost } from "./memory-host.test-support.ts";

const LOOPBACK = "localhost,127.0.0.1,[::1]";
const plan = (env, settings = {}) =>
  planLaunch(
    memoryHost(
      { "/opt/ZCode/resources/glm/zcode.cjs": "", "/home/me/.zcode/v2/setting.json": settings },
      { env },
    ),
  );

test.each([
  [{}, {}, undefined, undefined],
  [{ HTTPS_PROXY: "http://a:1" }, {}, "http://a:1", LOOPBACK],
  [{ https_proxy: "a:1", NO_PROXY: "x.test, .y.test" }, {}, "http://a:1", `x.test,.y.test,${LOOPBACK}`],
  [{ HTTP_PROXY: "http://a:1", no_proxy: "*" }, {}, "http://a:1", "*"],
  [{ HTTPS_PROXY: "http://a:1" }, { httpProxy: "b:2", httpProxyNoProxy: "z" }, "http://b:2", `z,${LOOPBACK}`],
  [{ ZCODE_HTTP_PROXY: "http://127.0.0.1:3" }, { httpProxy: "b:2" }, "http://127.0.0.1:3", undefined],
])("%j and the settings %j give ZCode the proxy %s", (env, settings, proxy, exempt) => {
  const { ZCODE_HTTP_PROXY, ZCODE_NO_PROXY } = plan(env, settings).env;
  expect([ZCODE_HTTP_PROXY, ZCODE_NO_PROXY]).toEqual([proxy, exempt]);
});

test("a proxy's password is a secret, and a bad address is named without it", () => {
  expect(plan({ HTTPS_PROXY: "http://me:opensesame@a:1" }).secrets).toEqual(["opensesame"]);
  expect(plan({ HTTPS_PROXY: "http://me:opensesame@a:port" }).warnings).toEqual([
    "The proxy in HTTPS_PROXY is not a URL, so none is used. Correct it.",
  ]);
});

test("our own calls take the proxy, but not to an exempt host, and follow no redirect", async () => {
  const target = await listen((_, response) => response.writeHead(302, { location: "/next" }).end("direct"));
  const proxy = await listen(({ url, headers }, response) =>
    response.end(`${url} ${headers["proxy-authorization"]}`),
  );
  const text = async (network) => (await createHttp(network)(`${target}/x`, {})).text();
  expect(await text({})).toBe("direct");
  expect(await text({ proxy, noProxy: LOOPBACK })).toBe("direct");
  expect(await text({ proxy: proxy.replace("//", "//me:pw@") })).toBe(`${target}/x Basic ${btoa("me:pw")}`);
});

test("a failed call names the host, the proxy's origin and the cause", async () => {
  const proxy = await listen((request) => request.socket.destroy());
  await expect(createHttp({ proxy, origin: "HTTPS_PROXY" })(`${proxy}/x`, {})).rejects.toThrow(
    /^The call to 127.0.0.1:\d+ failed \(with the proxy from HTTPS_PROXY\): other side closed/,
  );
});
