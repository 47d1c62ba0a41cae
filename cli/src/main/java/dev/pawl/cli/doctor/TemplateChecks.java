package dev.pawl.cli.doctor;

import dev.pawl.e2b.client.Command;
import dev.pawl.e2b.client.CommandResult;
import dev.pawl.e2b.client.E2bClient;
import dev.pawl.e2b.client.Sandbox;
import dev.pawl.e2b.client.SandboxInfo;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What the template has installed, and how much room it gives. */
record TemplateChecks(E2bClient client, Sandbox sandbox) {
    static final String BUILD_COMMAND = "bin/pawl-template";

    private static final List<String> REQUIRED_TOOLS = List.of(
            "node", "npm", "chromium", "bash", "curl", "tar", "gzip", "awk", "flock", "setsid", "setpriv", "ps");
    private static final List<String> OTHER_TOOLS = List.of("pnpm", "yarn", "bun", "python3", "git", "rg");
    private static final Pattern NODE_VERSION = Pattern.compile("v(\\d{1,4})\\.(\\d{1,4})\\..*");
    private static final int ENOUGH_MEMORY_MB = 2048;

    void run(Checklist checklist) {
        checklist.require("home folder", this::home);
        if (checklist.require("required tools", () -> tools(REQUIRED_TOOLS))) {
            checklist.require("Node version", () -> nodeVersion(output(Command.of("node", "--version"))));
            checklist.require("Chromium", this::chromium);
            checklist.require("no root for apps", this::noRoot);
        }
        checklist.prefer(
                "other tools", "Projects and commands that need a missing tool will fail.", () -> tools(OTHER_TOOLS));
        checklist.prefer("memory", "Larger apps may run out of memory.", this::memory);
        checklist.prefer(
                "memory kills", "A page that runs out of memory is reported as CHECK_UNAVAILABLE.", this::memoryKills);
    }

    /** Vite's range, which is the narrowest among what Pawl runs. */
    static String nodeVersion(String version) {
        Matcher parts = NODE_VERSION.matcher(version);
        Finding.unless(parts.matches(), "node --version printed " + version);
        int major = Integer.parseInt(parts.group(1));
        int minor = Integer.parseInt(parts.group(2));
        Finding.unless(
                major > 22 || (major == 22 && minor >= 12) || (major == 20 && minor >= 19),
                version + " is too old: Vite needs 20.19, or 22.12 and later");
        return version;
    }

    private String home() {
        String home = output(Command.of("printenv", "HOME"));
        Finding.unless(home.equals("/home/user"), "the default user's home is " + home + ", not /home/user");
        return home;
    }

    private String tools(List<String> tools) {
        String missing = output(Command.of(
                "/bin/sh",
                "-c",
                "for tool in " + String.join(" ", tools) + "; do command -v $tool >/dev/null || echo $tool; done"));
        Finding.unless(missing.isEmpty(), "the template lacks " + missing.replace("\n", ", "));
        return String.join(", ", tools);
    }

    private String chromium() {
        String page = output(Command.of(
                        "chromium",
                        "--headless",
                        "--disable-gpu",
                        "--disable-dev-shm-usage",
                        "--disable-background-networking",
                        "--host-resolver-rules=MAP * ~NOTFOUND",
                        "--dump-dom",
                        "data:text/html,<body><script>document.body.append(6*7)</script>")
                .inOwnGroup());
        Finding.unless(page.contains("42"), "Chromium did not run the page's script");
        return "renders a page";
    }

    private String noRoot() {
        String user = output(Command.shell("setpriv --no-new-privs sh -c 'id -u; sudo -n id -u' 2>/dev/null; true"));
        Finding.unless(
                user.lines().noneMatch("0"::equals), "an app's processes could be root's, which Pawl cannot end");
        return "sudo is closed to them";
    }

    private String memoryKills() {
        output(Command.of("grep", "^oom_kill ", "/sys/fs/cgroup/user/memory.events"));
        return "the kernel counts them";
    }

    private String memory() {
        SandboxInfo info = client.get(sandbox.id()).orElseThrow(() -> new Finding("the sandbox is gone"));
        Finding.unless(
                info.memoryMb() >= ENOUGH_MEMORY_MB,
                info.memoryMb() + " MiB, where " + ENOUGH_MEMORY_MB + " is advised");
        return info.memoryMb() + " MiB, " + info.cpuCount() + " vCPU, " + info.diskMb() + " MiB of disk, envd "
                + info.envdVersion();
    }

    private String output(Command command) {
        CommandResult result = sandbox.commands().run(command, SandboxChecks.LIMIT);
        String stderr = result.stderr();
        Finding.unless(
                result.succeeded(),
                command.argv().getFirst() + " exited with " + result.exitCode() + ": "
                        + stderr.substring(0, Math.min(stderr.length(), 300)));
        return result.stdout().strip();
    }
}
