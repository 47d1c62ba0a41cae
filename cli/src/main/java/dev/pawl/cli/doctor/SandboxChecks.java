package dev.pawl.cli.doctor;

import dev.pawl.e2b.client.Command;
import dev.pawl.e2b.client.CommandResult;
import dev.pawl.e2b.client.E2bClient;
import dev.pawl.e2b.client.E2bException;
import dev.pawl.e2b.client.E2bException.Kind;
import dev.pawl.e2b.client.RunningCommand;
import dev.pawl.e2b.client.Sandbox;
import dev.pawl.e2b.client.SandboxRef;
import dev.pawl.e2b.client.Signal;
import dev.pawl.e2b.client.Upload;
import java.time.Duration;
import java.util.Arrays;

/** Files, commands and ports. */
record SandboxChecks(E2bClient client, Sandbox sandbox, PortProbe probe) {
    static final Duration LIMIT = Duration.ofSeconds(30);

    private static final String FOLDER = "/home/user/pawl-doctor/";
    private static final String AWKWARD_FILE = FOLDER + "[id]/café \"1\".bin";
    private static final byte[] CONTENT = {0, '\r', '\n', -1, 42};
    private static final String TAG = "pawl-doctor";

    void run(Checklist checklist) {
        if (checklist.require("upload", this::upload)) {
            checklist.require("download", () -> holdsUploadedFile(sandbox));
        }
        checklist.require("command", this::command);
        if (checklist.require("attach", this::attach)) {
            checklist.require("signal", this::signal);
        }
        if (checklist.require("port with token", this::portWithToken)) {
            checklist.require("port without token", this::portWithoutToken);
        }
    }

    static String holdsUploadedFile(Sandbox sandbox) {
        Finding.unless(Arrays.equals(sandbox.files().download(AWKWARD_FILE), CONTENT), "the uploaded file has changed");
        return "files intact";
    }

    private String upload() {
        sandbox.files().upload(Upload.of(AWKWARD_FILE, CONTENT), Upload.of(FOLDER + "empty", ""));
        return "2 files in one request";
    }

    private String command() {
        // cat would wait for ever on an open stdin.
        CommandResult result =
                sandbox.commands().run(Command.of("/bin/sh", "-c", "cat; printf é; printf e >&2; exit 3"), LIMIT);
        Finding.unless(result.equals(new CommandResult(3, "é", "e")), "unexpected " + result);
        return "output and exit code arrive";
    }

    private String attach() {
        sandbox.commands()
                .start(Command.of("/bin/sh", "-c", "while sleep 0.1; do echo tick; done")
                        .withTag(TAG))
                .close();
        StringBuilder heard = new StringBuilder();
        try (RunningCommand running = sandbox.commands().attach(taggedPid())) {
            running.await(LIMIT, output -> {
                heard.append(output.text());
                running.close();
            });
        }
        Finding.unless(!heard.isEmpty(), "no output came after attaching");
        return "a process outlives its connection";
    }

    private String signal() {
        try (RunningCommand running = sandbox.commands().attach(taggedPid())) {
            sandbox.commands().signal(running.pid(), Signal.SIGTERM);
            Finding.unless(running.await(LIMIT, output -> {}).isPresent(), "SIGTERM did not end the process");
        }
        return "SIGTERM ends a process";
    }

    private int taggedPid() {
        return sandbox.commands()
                .find(TAG)
                .orElseThrow(() -> new Finding("the process ended with its connection"))
                .pid();
    }

    private String portWithToken() {
        probe.start();
        return "served through the proxy";
    }

    private String portWithoutToken() {
        SandboxRef ref = sandbox.ref();
        try {
            PortProbe.ask(client.sandbox(new SandboxRef(ref.id(), ref.domain(), null, null)));
        } catch (E2bException e) {
            if (e.kind() == Kind.DENIED) {
                return "refused";
            }
            throw e;
        }
        throw new Finding("a private sandbox answered a request with no token");
    }
}
