package dev.pawl.dev.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.dev.e2e.Cleanups;
import dev.pawl.domain.WireNames;
import dev.pawl.domain.build.Blame;
import dev.pawl.domain.build.Build;
import dev.pawl.domain.build.BuildStatus;
import dev.pawl.domain.build.ErrorCode;
import dev.pawl.e2b.local.ReceivedRequest;
import dev.pawl.store.sandbox.SandboxRecord;
import dev.pawl.store.sandbox.Spare;
import dev.pawl.store.sandbox.Spares;
import dev.pawl.workflows.cleanup.CleanupRules;
import io.temporal.api.history.v1.History;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Checks the promises once a run is over. Each check gives its figures. */
final class Audit {
    private final Cluster cluster;
    private final List<User> users;

    Audit(Cluster cluster, List<User> users) {
        this.cluster = cluster;
        this.users = users;
    }

    /** Each accepted change is one build, which has ended as its files deserve, or else as the platform's fault. */
    Map<String, Integer> verdicts() {
        Map<String, Integer> counts = new TreeMap<>();
        for (User user : users) {
            List<Build> builds = builds(user);
            assertThat(builds).map(Build::version).hasSameElementsAs(user.accepted.keySet());
            for (Build build : builds) {
                assertThat(isFair(build, user.deserves(build.version())))
                        .as("%s of %s: %s", user.accepted.get(build.version()), user.name, build)
                        .isTrue();
                String cause = build.error() == null ? "" : " " + build.error().code();
                counts.merge(WireNames.name(build.status()) + cause, 1, Integer::sum);
            }
        }
        return counts;
    }

    /** E2B's faults may outlast a step's attempts now and then. No blow may cost the build that it was aimed at. */
    int platformFailures(User victim) {
        assertThat(failedByPlatform(victim)).allMatch(build -> build.error().code() == ErrorCode.SANDBOX_LOST);
        List<Build> failed =
                users.stream().flatMap(user -> failedByPlatform(user).stream()).toList();
        int accepted = users.stream().mapToInt(user -> user.accepted.size()).sum();
        assertThat(failed).hasSizeLessThanOrEqualTo(Math.max(1, accepted / 100));
        return failed.size();
    }

    private List<Build> failedByPlatform(User user) {
        return builds(user).stream()
                .filter(build -> build.error() != null && build.error().code().blame() == Blame.PLATFORM)
                .toList();
    }

    private List<Build> builds(User user) {
        return cluster.store.builds().before(user.stored().id(), Integer.MAX_VALUE, 100_000);
    }

    private static boolean isFair(Build build, ErrorCode deserved) {
        if (build.error() == null) {
            return build.status() == BuildStatus.SUPERSEDED || build.status() == BuildStatus.READY && deserved == null;
        }
        ErrorCode code = build.error().code();
        return code == deserved
                || code.blame() == Blame.PLATFORM
                        && code != ErrorCode.INTERNAL_ERROR
                        && code != ErrorCode.WORKFLOW_TERMINATED;
    }

    int webhooks(Inbox inbox) {
        List<String> verdicts = users.stream()
                .flatMap(user -> builds(user).stream()
                        .map(build -> user.name + " " + build.version() + " " + WireNames.name(build.status())))
                .toList();
        Cluster.soon().untilAsserted(() -> assertThat(inbox.verdicts()).containsAll(verdicts));
        assertNoSecret("a webhook", inbox.messages.toString());
        return verdicts.size();
    }

    /** Each ran once, or else failed as the platform's fault. */
    Map<String, Integer> commands() {
        Map<String, Integer> counts = new TreeMap<>();
        users.stream().flatMap(user -> user.commands.stream()).forEach(command -> {
            List<String> marks = command.path("stdout").asString("").lines().toList();
            assertThat(marks).doesNotHaveDuplicates();
            String status = command.path("status").asString();
            if (status.equals("completed")) {
                assertThat(command.path("command").asString()).contains(marks.getLast());
            } else {
                assertThat(command.at("/error/blame").asString())
                        .as(command::toString)
                        .isEqualTo("platform");
            }
            counts.merge((status + " " + command.at("/error/code").asString("")).strip(), 1, Integer::sum);
        });
        return counts;
    }

    /** Only a sandbox that E2B destroyed may take an order with it, and only one of its last minute. */
    String orders(Map<String, Instant> destroyed) {
        int lost = 0;
        for (User user : users) {
            String stored = user.orders.isEmpty() ? "" : user.storedOrders();
            List<User.Order> missing = user.orders.stream()
                    .filter(order -> !stored.contains(order.id()))
                    .toList();
            assertThat(missing)
                    .as("%s's lost orders", user.name)
                    .allMatch(order -> order.sandboxes().stream()
                            .map(destroyed::get)
                            .anyMatch(at -> at != null && at.isBefore(order.at().plusSeconds(60))));
            lost += missing.size();
        }
        return "%d, of which %d went with the %d sandboxes that E2B destroyed"
                .formatted(users.stream().mapToInt(user -> user.orders.size()).sum(), lost, destroyed.size());
    }

    long fromSpares(Collection<SandboxRecord> owners) {
        assertThat(owners).map(owner -> owner.access().sandboxId()).doesNotHaveDuplicates();
        return owners.stream().filter(owner -> owner.spare() != null).count();
    }

    /** How many installs began, of which none may have met another. */
    long installs() {
        String events = events();
        assertThat(events.contains(Edit.OVERLAP)).as(Edit.OVERLAP).isFalse();
        assertNoSecret("the events", events);
        return events.split("installing \\w+ with \\*\\*\\*", -1).length - 1;
    }

    /** How many sandboxes only cleanup removed. It must leave each project its own and the pool its spares. */
    int sandboxes() {
        users.forEach(User::visit);
        Cluster.soon()
                .during(Duration.ofSeconds(2))
                .until(() ->
                        cluster.store.spares().all().stream().noneMatch(spare -> spare.state() == Spare.State.MAKING));
        List<String> spares = cluster.store.spares().all().stream()
                .filter(spare -> spare.state() == Spare.State.READY)
                .map(spare -> spare.access().sandboxId())
                .toList();
        assertThat(spares).hasSizeLessThanOrEqualTo(Spares.PER_TENANT);
        int before = cluster.e2b.sandboxIds().size();
        Duration day = Duration.ofDays(1);
        Cleanups.run(cluster.temporal, new CleanupRules(false, 100, 1000, Duration.ZERO, day, day, day));
        Cluster.soon()
                .untilAsserted(() -> assertThat(besides(spares))
                        .hasSameElementsAs(users.stream()
                                .flatMap(user -> Stream.concat(
                                        Stream.ofNullable(user.stored().sandboxId()),
                                        cluster
                                                .store
                                                .sandboxes()
                                                .workspace(user.stored().id())
                                                .map(SandboxRecord::access)
                                                .map(SandboxRecord.Access::sandboxId)
                                                .stream()))
                                .toList()));
        int removed = before - cluster.e2b.sandboxIds().size();
        users.forEach(User::visit);
        users.forEach(User::delete);
        Cluster.soon().untilAsserted(() -> assertThat(besides(spares)).isEmpty());
        return removed;
    }

    private List<String> besides(List<String> spares) {
        return cluster.e2b.sandboxIds().stream()
                .filter(id -> !spares.contains(id))
                .toList();
    }

    String histories() {
        List<History> histories = cluster.temporal
                .listExecutions("")
                .map(run -> cluster.temporal
                        .fetchHistory(
                                run.getExecution().getWorkflowId(),
                                run.getExecution().getRunId())
                        .getHistory())
                .toList();
        List<String> texts = histories.stream()
                .map(history -> history.toByteString().toStringUtf8())
                .toList();
        assertThat(texts).anyMatch(text -> text.contains("IterationWorkflow"));
        texts.forEach(text -> assertNoSecret("a history", text));
        return "%d histories of %d events"
                .formatted(
                        histories.size(),
                        histories.stream().mapToInt(History::getEventsCount).sum());
    }

    int logs() throws IOException {
        int count = 0;
        try (DirectoryStream<Path> logs = Files.newDirectoryStream(cluster.folder, "*.log")) {
            for (Path log : logs) {
                assertNoSecret(log.toString(), new String(Files.readAllBytes(log)));
                count++;
            }
        }
        return count;
    }

    /** Those of the run, and those since, such as cleanup's. */
    int requests(List<ReceivedRequest> ofTheRun) {
        List<ReceivedRequest> requests = new ArrayList<>(ofTheRun);
        requests.addAll(cluster.e2b.script().requests());
        assertThat(requests).anyMatch(request -> request.body().contains("/bin/bash"));
        requests.forEach(request -> assertNoSecret("a request to E2B", request.toString()));
        return requests.size();
    }

    private String events() {
        return users.stream()
                .map(user -> cluster.store.events().after(user.stored().id(), 0, null, null, 1_000_000))
                .toList()
                .toString();
    }

    private void assertNoSecret(String place, String text) {
        assertThat(cluster.secrets()).as("secrets in %s", place).noneMatch(text::contains);
    }
}
