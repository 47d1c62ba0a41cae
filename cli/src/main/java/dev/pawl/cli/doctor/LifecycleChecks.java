package dev.pawl.cli.doctor;

import dev.pawl.e2b.client.Connected;
import dev.pawl.e2b.client.E2bClient;
import dev.pawl.e2b.client.E2bException.Kind;
import dev.pawl.e2b.client.Sandbox;
import dev.pawl.e2b.client.SandboxInfo;
import dev.pawl.e2b.client.SandboxState;
import java.time.Duration;
import java.util.List;
import java.util.Set;

/** Listing, timeouts and pausing: the parts that depend on the plan. */
record LifecycleChecks(E2bClient client, Sandbox sandbox, PortProbe probe, Resources resources, String template) {
    private static final Duration BEYOND_ANY_PLAN = Duration.ofDays(7);

    void run(Checklist checklist) {
        checklist.require("list by metadata", this::list);
        checklist.require("timeout", this::timeout);
        checklist.prefer(
                "template's build", "Spares will follow a rebuilt template only within 3 days.", this::templateBuild);
        // Last, because a pause that fails may take the sandbox with it.
        if (checklist.prefer(
                "pause",
                "Without pause, an idle project is rebuilt to wake it, and there are no spares.",
                this::pause)) {
            checklist.require("resume", this::resume);
        }
        checklist.require("kill", this::kill);
    }

    private String list() {
        List<String> ids = client.list(resources.metadata(), SandboxState.RUNNING).stream()
                .map(SandboxInfo::id)
                .toList();
        Finding.unless(ids.equals(List.of(sandbox.id())), "expected only " + sandbox.id() + " but found " + ids);
        return "finds the sandbox";
    }

    /** E2B cuts a timeout down to the plan's cap without a word, so asking for too much reveals the cap. */
    private String timeout() {
        SandboxInfo longest;
        try {
            client.setTimeout(sandbox.id(), BEYOND_ANY_PLAN);
            longest = info();
        } finally {
            client.setTimeout(sandbox.id(), Resources.LIFETIME);
        }
        Finding.unless(!info().endAt().isAfter(longest.endAt()), "a shorter timeout moved the expiry later");
        Duration cap = Duration.between(longest.startedAt(), longest.endAt()).plusSeconds(30);
        if (cap.compareTo(BEYOND_ANY_PLAN) >= 0) {
            return "the plan lets a sandbox run for a week or more at a stretch";
        }
        return "the plan lets a sandbox run for "
                + (cap.toHours() > 0 ? cap.toHours() + " h" : cap.toMinutes() + " min") + " at a stretch";
    }

    private String templateBuild() {
        return client.templates().latestBuild(template).orElseThrow(() -> new Finding("E2B does not say which it is"));
    }

    private String pause() {
        Patience.despite(Set.of(Kind.RATE_LIMIT, Kind.CONFLICT), () -> client.pause(sandbox.id()));
        Finding.unless(info().state() == SandboxState.PAUSED, "the sandbox still runs");
        return "paused";
    }

    private String resume() {
        Connected connected =
                Patience.despite(Set.of(Kind.RATE_LIMIT), () -> client.connect(sandbox.id(), Resources.LIFETIME));
        Finding.unless(connected.resumed(), "E2B says that the sandbox was not paused");
        // Through the first handle, as Pawl keeps a sandbox's tokens across a pause.
        String files = SandboxChecks.holdsUploadedFile(sandbox);
        if (!probe.started()) {
            return files;
        }
        Finding.unless(probe.isSameProcess(), "a process lost its memory");
        return "files and processes intact";
    }

    private String kill() {
        client.kill(sandbox.id());
        Finding.unless(client.get(sandbox.id()).isEmpty(), "the sandbox still exists");
        return "gone";
    }

    private SandboxInfo info() {
        return client.get(sandbox.id()).orElseThrow(() -> new Finding("the sandbox is gone"));
    }
}
