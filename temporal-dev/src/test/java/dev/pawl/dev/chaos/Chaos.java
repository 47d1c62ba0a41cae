package dev.pawl.dev.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.dev.chaos.Saboteur.Aim;
import dev.pawl.dev.chaos.Saboteur.Blow;
import dev.pawl.store.sandbox.SandboxRecord;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.stream.IntStream;

/**
 * One run: users build at random while a saboteur strikes and E2B misbehaves, and then an audit. The seed fixes what
 * each of them chooses. How their moves interleave is up to the machine.
 */
final class Chaos {
    static final long SEED = Long.getLong("chaos.seed", 1);
    static final Executor THREADS = task -> new Thread(task).start();

    /** How many sandboxes were spares. */
    long fromSpares;

    private final Cluster cluster;
    private final Random random = new Random(SEED);
    private final List<User> bystanders;
    private final User victim;
    private final List<User> users;
    private final Saboteur saboteur;
    /** Each record that has named a sandbox, by its key. */
    private final Map<String, SandboxRecord> owners = new ConcurrentHashMap<>();
    /** Users build up to this many in all. It grows with each blow, so that each blow meets some of their builds. */
    private volatile int allowance;

    private int share;
    private volatile boolean over;

    /** @param longestOutage how long Temporal may stay down */
    Chaos(Cluster cluster, int bystanderCount, Duration longestOutage) {
        this.cluster = cluster;
        bystanders = IntStream.range(0, bystanderCount)
                .mapToObj(index -> new User(cluster, "user" + index, index % 2, index == 0))
                .toList();
        victim = new User(cluster, "victim", 0);
        users = new ArrayList<>(bystanders);
        users.add(victim);
        saboteur = new Saboteur(
                cluster, victim, bystanders, new Random(random.nextLong()), longestOutage, this::allowMore);
    }

    void run(List<Aim> wanted, int builds) throws IOException {
        try (Inbox inbox = new Inbox(cluster)) {
            audit(strike(wanted, builds), inbox);
        }
    }

    private Weather strike(List<Aim> wanted, int builds) {
        Instant began = Instant.now();
        List<Aim> aims = new ArrayList<>(wanted);
        Collections.shuffle(aims, random);
        share = Math.max(1, builds / aims.size());
        CompletableFuture<Void> noting = CompletableFuture.runAsync(this::noteTokens, THREADS);
        Weather weather = new Weather(cluster.e2b.script(), new Random(random.nextLong()));
        List<CompletableFuture<Void>> building =
                bystanders.stream().map(this::keepBuilding).toList();
        try (weather) {
            for (Aim aim : aims) {
                saboteur.hit(aim);
                building.stream().filter(CompletableFuture::isDone).forEach(CompletableFuture::join);
            }
            allowance = Integer.MAX_VALUE;
            Cluster.soon()
                    .forever()
                    .until(() -> accepted() >= builds && weather.hasDeliveredAll()
                            || building.stream().anyMatch(CompletableFuture::isDone));
        } finally {
            over = true;
        }
        building.forEach(CompletableFuture::join);
        noting.join();
        assertThat(cluster.sandboxTokens).isNotEmpty();
        System.out.printf(
                "Chaos with seed %d, in %d s%n",
                SEED, Duration.between(began, Instant.now()).toSeconds());
        assertThat(saboteur.hits).hasSameElementsAs(wanted);
        return weather;
    }

    List<Duration> delaysAfter(Blow blow) {
        return saboteur.delays.get(blow).stream().sorted().toList();
    }

    private void allowMore() {
        allowance = Math.max(allowance + share, accepted() + bystanders.size());
    }

    private CompletableFuture<Void> keepBuilding(User user) {
        Random own = new Random(random.nextLong());
        return CompletableFuture.runAsync(
                () -> {
                    while (true) {
                        Cluster.soon().forever().until(() -> over || accepted() < allowance);
                        if (over) {
                            return;
                        }
                        user.actAtRandom(own);
                    }
                },
                THREADS);
    }

    /** The store forgets a sandbox's tokens when it is released, and the audit needs them. */
    private void noteTokens() {
        List<String> projects = users.stream().map(user -> user.stored().id()).toList();
        Cluster.soon().forever().pollInterval(Duration.ofMillis(250)).until(() -> {
            projects.stream()
                    .flatMap(project ->
                            Cluster.patiently(() -> cluster.store.sandboxes().of(project)).stream())
                    .filter(sandbox -> sandbox.access() != null)
                    .forEach(sandbox -> {
                        owners.put(sandbox.key(), sandbox);
                        cluster.sandboxTokens.addAll(List.of(
                                sandbox.access().envdToken(), sandbox.access().trafficToken()));
                    });
            return over;
        });
    }

    private int accepted() {
        return users.stream().mapToInt(user -> user.accepted.size()).sum();
    }

    private void audit(Weather weather, Inbox inbox) throws IOException {
        print("Blows", saboteur.blows + ", of which " + saboteur.hits.size() + " hit the step aimed at");
        print("E2B's faults", weather.delivered);
        for (Blow blow : saboteur.delays.keySet()) {
            List<Duration> delays = delaysAfter(blow);
            print(
                    "Going on after " + blow,
                    "median %d ms, longest %d ms, of %d builds"
                            .formatted(
                                    delays.get(delays.size() / 2).toMillis(),
                                    delays.get(delays.size() - 1).toMillis(),
                                    delays.size()));
        }
        Audit audit = new Audit(cluster, users);
        print("Builds, all ended", accepted() + " " + audit.verdicts());
        print("Failed through the platform", audit.platformFailures(victim));
        print("Verdicts, all sent to the webhook", audit.webhooks(inbox));
        print("Commands, none run twice", audit.commands());
        print("Orders", audit.orders(weather.destroyed));
        fromSpares = audit.fromSpares(owners.values());
        print("Spares claimed, none twice", fromSpares);
        long installs = audit.installs();
        assertThat(installs).isPositive();
        print("Installs, none at once", installs);
        print("Sandboxes that cleanup removed, leaving none", audit.sandboxes());
        print(
                "Visits, all to the live version",
                users.stream().mapToInt(User::visits).sum());
        print(
                "No secret in",
                "%s, %d logs, %d requests to E2B"
                        .formatted(audit.histories(), audit.logs(), audit.requests(weather.requests)));
    }

    private static void print(String subject, Object figures) {
        System.out.println("  " + subject + ": " + figures);
    }
}
