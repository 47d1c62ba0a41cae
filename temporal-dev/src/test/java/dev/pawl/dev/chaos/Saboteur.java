package dev.pawl.dev.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.domain.WireNames;
import dev.pawl.domain.build.BuildStatus;
import dev.pawl.domain.build.Step;
import dev.pawl.domain.project.Project;
import dev.pawl.domain.project.ProjectRef;
import dev.pawl.e2b.local.Operation;
import dev.pawl.store.ThrowawayPostgres;
import dev.pawl.store.project.Event;
import io.temporal.api.history.v1.HistoryEvent;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Leads its own project into a step, watches for that step's event, and strikes the process that the step needs. */
final class Saboteur {
    enum Blow {
        KILL_WORKER,
        FREEZE_WORKER,
        KILL_API,
        KILL_TEMPORAL,
        RESTART_DATABASE
    }

    record Aim(Blow blow, Step.Name step) {}

    /** These steps are over too soon to aim at, unless E2B is slow. The app makes the others slow. */
    private static final Map<Step.Name, Operation> SLOWED = Map.of(
            Step.Name.CREATE_SANDBOX, Operation.CREATE,
            Step.Name.WRITE_FILES, Operation.UPLOAD,
            Step.Name.ROLLBACK, Operation.UPLOAD,
            Step.Name.PAUSE, Operation.PAUSE);

    private static final int TRIES = 8;

    final List<Aim> hits = new ArrayList<>();
    /** From a worker's loss, or Temporal's new start, until a worker takes a build up again. */
    final Map<Blow, List<Duration>> delays = new EnumMap<>(Blow.class);

    int blows;

    private final Cluster cluster;
    private final User user;
    private final List<User> bystanders;
    private final Random random;
    private final Duration longestOutage;
    private final Runnable beforeEachTry;

    Saboteur(
            Cluster cluster,
            User user,
            List<User> bystanders,
            Random random,
            Duration longestOutage,
            Runnable beforeEachTry) {
        this.longestOutage = longestOutage;
        this.beforeEachTry = beforeEachTry;
        this.cluster = cluster;
        this.user = user;
        this.bystanders = bystanders;
        this.random = random;
    }

    /** Tries again if a fault of E2B's turned the build aside, or the step ended first. */
    void hit(Aim aim) {
        for (int tries = 1; !attempt(aim); tries++) {
            assertThat(tries).as("tries at %s", aim).isLessThan(TRIES);
        }
        hits.add(aim);
    }

    private boolean attempt(Aim aim) {
        prepare(aim.step());
        cluster.workers.forEach(Node::awaitReady);
        if (aim.blow() == Blow.KILL_API) {
            cluster.awaitReady();
        }
        beforeEachTry.run();
        long seen = cluster.store.events().lastId(user.stored().id());
        slow(aim.step(), Duration.ofMillis(1500));
        var work = CompletableFuture.runAsync(() -> cause(aim.step()), Chaos.THREADS);
        Cluster.soon().until(() -> begun(aim.step(), seen).isPresent() || work.isDone());
        boolean hit =
                begun(aim.step(), seen).map(version -> strike(aim, version)).orElse(false);
        slow(aim.step(), Duration.ZERO);
        work.join();
        return hit;
    }

    private void prepare(Step.Name step) {
        if (step == Step.Name.CREATE_SANDBOX) {
            user.ask("stop");
        } else if (step == Step.Name.PAUSE || user.stored().liveVersion() == null) {
            user.build(Edit.PAGE);
        }
    }

    private void cause(Step.Name step) {
        switch (step) {
            case CREATE_SANDBOX, WRITE_FILES -> user.build(Edit.INSTALL);
            case INSTALL -> user.build(Edit.SLOW_INSTALL);
            case START -> user.build(Edit.SLOW_START);
            case PREVIEW -> user.build(Edit.SLOW_PAGE);
            case ROLLBACK -> user.build(Edit.BROKEN_PAGE);
            case PAUSE -> {
                user.ask("pause");
                user.visit();
            }
        }
    }

    /** Whether the step was open both before the blow and after it. */
    private boolean strike(Aim aim, int version) {
        rest(Duration.ofMillis(400));
        if (aim.blow() == Blow.RESTART_DATABASE) {
            return restartDatabase(aim, version);
        }
        Project project = user.stored();
        Optional<Node> victim = switch (aim.blow()) {
            case KILL_API -> Optional.of(user.api().node());
            case KILL_TEMPORAL -> Optional.of(cluster.temporalServer);
            default ->
                Cluster.patiently(() -> cluster.workerOf(
                        aim.step() == Step.Name.PAUSE
                                ? project.ref().workflowId()
                                : project.ref().buildWorkflowId(version)));
        };
        if (victim.isEmpty() || !isOpen(aim.step(), version)) {
            return false;
        }
        Instant struck = Instant.now();
        victim.get().signal(aim.blow() == Blow.FREEZE_WORKER ? "STOP" : "KILL");
        blows++;
        // What the victim had already sent is no sign of recovery.
        LockSupport.parkNanos(Duration.ofMillis(100).toNanos());
        boolean hit = isOpen(aim.step(), version);
        slow(aim.step(), Duration.ZERO);
        System.out.printf("%s %s: %s of v%d, %s%n", struck, aim, victim.get(), version, hit ? "hit" : "missed");
        recover(aim.blow(), victim.get(), struck, hit);
        return hit;
    }

    private boolean restartDatabase(Aim aim, int version) {
        if (!isOpen(aim.step(), version)) {
            return false;
        }
        blows++;
        System.out.printf("%s %s of v%d%n", Instant.now(), aim, version);
        try {
            ThrowawayPostgres.restart(Duration.ofSeconds(1).plusMillis(random.nextLong(longestOutage.toMillis())));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return true;
    }

    private void recover(Blow blow, Node victim, Instant struck, boolean hit) {
        List<Progress> own = hit ? List.of(new Progress(user)) : List.of();
        switch (blow) {
            case KILL_WORKER -> {
                List<Progress> all = underWay(own);
                victim.restart();
                measure(blow, struck, all);
            }
            case FREEZE_WORKER -> {
                measure(blow, struck, own);
                // It wakes with stale tasks while the build is most likely still under way.
                rest(Duration.ofMillis(1500));
                victim.signal("CONT");
            }
            case KILL_TEMPORAL -> {
                rest(longestOutage);
                // Steps that were running went on meanwhile, so only what comes from now on counts.
                List<Progress> all = underWay(
                        Stream.of(new Progress(user)).filter(Progress::isDue).toList());
                Instant back = Instant.now();
                victim.restart();
                measure(blow, back, all);
            }
            default -> victim.restart();
        }
    }

    private List<Progress> underWay(List<Progress> own) {
        return Stream.concat(
                        own.stream(), bystanders.stream().map(Progress::new).filter(Progress::isDue))
                .toList();
    }

    private void measure(Blow blow, Instant from, List<Progress> builds) {
        for (Progress progress : builds) {
            Duration delay = Duration.between(from, progress.next());
            System.out.printf("  %s went on after %d ms%n", progress.name, delay.toMillis());
            delays.computeIfAbsent(blow, none -> new ArrayList<>()).add(delay);
        }
    }

    /** The version of the build whose step has begun since that event. */
    private Optional<Integer> begun(Step.Name step, long seen) {
        return cluster.store.events().after(user.stored().id(), seen, null, Event.Type.STEP, 100).stream()
                .filter(event -> data(event).path("name").asString().equals(WireNames.name(step)))
                .map(Event::version)
                .findFirst();
    }

    private boolean isOpen(Step.Name name, int version) {
        return cluster.store.builds().get(user.stored().id(), version).orElseThrow().steps().stream()
                .anyMatch(step -> step.name() == name && step.status() == Step.Status.RUNNING);
    }

    private void slow(Step.Name step, Duration latency) {
        if (SLOWED.containsKey(step)) {
            cluster.e2b.script().latency(SLOWED.get(step), latency);
        }
    }

    private void rest(Duration longest) {
        LockSupport.parkNanos(random.nextLong(longest.toNanos()));
    }

    private static JsonNode data(Event event) {
        return JsonMapper.shared().readTree(event.data());
    }

    /** Where a project's events stand now. */
    private final class Progress {
        private final String name;
        private final ProjectRef project;
        private final Instant since = Instant.now();
        private final long seen;

        Progress(User whose) {
            name = whose.name;
            project = whose.stored().ref();
            seen = cluster.store.events().lastId(project.id());
        }

        boolean isDue() {
            return !cluster.store
                    .builds()
                    .versionsWith(project.id(), BuildStatus.RUNNING)
                    .isEmpty();
        }

        /** When a worker next took the build up. A rollback is many activities with no event until their end. */
        Instant next() {
            Event event = nextEvent();
            return cluster.temporal.fetchHistory(project.buildWorkflowId(event.version())).getEvents().stream()
                    .filter(HistoryEvent::hasActivityTaskStartedEventAttributes)
                    .map(HistoryEvent::getEventTime)
                    .map(time -> Instant.ofEpochSecond(time.getSeconds(), time.getNanos()))
                    .filter(started -> started.isAfter(since) && started.isBefore(event.at()))
                    .findFirst()
                    .orElse(event.at());
        }

        private Event nextEvent() {
            return Cluster.soon()
                    .alias(name + " goes on")
                    .until(
                            () -> cluster.store.events().after(project.id(), seen, null, null, 1000).stream()
                                    .filter(event ->
                                            event.type() == Event.Type.STEP || event.type() == Event.Type.BUILD)
                                    .filter(event -> !data(event)
                                            .path("status")
                                            .asString()
                                            .equals("queued"))
                                    .findFirst(),
                            Optional::isPresent)
                    .orElseThrow();
        }
    }
}
