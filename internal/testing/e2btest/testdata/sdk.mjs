import assert from "node:assert/strict";
import * as e2b from "e2b";

const { Sandbox } = e2b;

let box = await Sandbox.create({ timeoutMs: 60_000, metadata: { job: "7" }, allowInternetAccess: false });
assert(await box.isRunning());

const result = await box.commands.run('echo "$A $USER $PWD"; echo é >&2', { envs: { A: "a b" }, cwd: "/tmp" });
assert.deepEqual([result.stdout, result.stderr, result.exitCode], ["a b user /tmp\n", "é\n", 0]);
assert.equal((await box.commands.run("echo $HOME", { user: "root" })).stdout, "/root\n");
await assert.rejects(box.commands.run("exit 3"), (error) => error instanceof e2b.CommandExitError && error.exitCode === 3);

const cat = await box.commands.run("cat", { background: true, stdin: true });
await box.commands.sendStdin(cat.pid, "one two");
await box.commands.closeStdin(cat.pid);
assert.equal((await cat.wait()).stdout, "one two");

const content = Uint8Array.from({ length: 256_000 }, (_, i) => i);
assert.equal((await box.files.write("a b/c.bin", content.buffer)).path, "/home/user/a b/c.bin");
await box.commands.run("cp 'a b/c.bin' 'a b/d.bin'");
assert.deepEqual(await box.files.read("a b/d.bin", { format: "bytes" }), content);
await assert.rejects(box.files.read("/tmp/missing"), e2b.FileNotFoundError);

await box.setTimeout(1_000_000);
assert((await box.getInfo()).endAt - Date.now() > 900_000);
assert(await box.kill());
assert(!(await box.isRunning()));

await assert.rejects(Sandbox.create({ apiKey: "e2b_" + "0".repeat(40) }), e2b.AuthenticationError);
await assert.rejects(Sandbox.create({ apiKey: process.env.LIMITED_KEY }), e2b.RateLimitError);

box = await Sandbox.create();
const sleeper = await box.commands.run("sleep 60", { background: true });
await box.setTimeout(1000);
await assert.rejects(sleeper.wait(), e2b.SandboxNotRunningError);
await assert.rejects(box.commands.run("true"), e2b.SandboxNotRunningError);
await assert.rejects(box.setTimeout(60_000), e2b.SandboxNotFoundError);
