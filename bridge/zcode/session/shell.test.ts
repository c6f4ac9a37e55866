import { expect, test } from "vitest";
import { mayChangeFolder } from "./shell.ts";

test.each([
  ...["cd sub", "ls; cd sub", "ls\ncd sub", "true && pushd sub", "false || popd", "X=1 cd sub"],
  ...["c'd' sub", "\\cd sub", "c\\\nd sub", "$GO sub", "`echo cd` sub", "{cd,sub}", "c? sub", "! cd sub"],
  ...[". ./env", "source env", "eval $X", "builtin cd sub", "time cd sub", ">log cd sub", "2>&1 cd sub"],
  ...["{ cd sub; }", "if true; then cd sub; fi", "f() { cd sub; }; f", 'X="a b c" cd sub', "X=$(pwd) cd sub"],
  ...["CD sub", "cd..", "cd/d sub", "D:", "enter.bat"],
])("%j may change the folder", (command) => expect(mayChangeFolder(command)).toBe(true));

test.each([
  ...["npm test", "CI=1 npm test 2>&1 | tail -5", "git add . && git commit -m 'cd: fix'", "rm *.log"],
  ...["./build.sh $HOME", "mkdir -p src/cd;", "cdk deploy", "python3.12 -m pytest -k 'a or b'"],
])("%j does not", (command) => expect(mayChangeFolder(command)).toBe(false));
