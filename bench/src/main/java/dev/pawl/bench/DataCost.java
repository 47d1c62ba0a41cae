package dev.pawl.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.pawl.activities.data.DataTrials;
import dev.pawl.activities.sandbox.SandboxFleet;
import dev.pawl.bench.report.Results;
import dev.pawl.bench.report.Sample;
import dev.pawl.core.sandbox.SandboxHandle;
import dev.pawl.domain.build.SandboxMarker;
import dev.pawl.domain.project.Project;
import dev.pawl.store.Store;
import dev.pawl.store.sandbox.SandboxRecord;
import dev.pawl.workflows.Target;
import java.util.List;
import java.util.Map;

/** Times what keeping an app's data adds to an edit. */
public final class DataCost {
    public static final String WRITE = "the write step";
    public static final String NO_DATA = "no data";
    public static final String DATABASE = "50 MiB database, one row changed";
    public static final String HOLD = "holding visitors";
    public static final String ALONE = "alone";
    public static final String WITH_CHECKPOINT = "with the checkpoint of 80 files and no data";
    public static final String STORED_KIB = "Most KiB stored for a one-row change";

    private static final int SAMPLES_A_RUN = 4;
    private static final String SERVER = """
        const db = new (require('node:sqlite').DatabaseSync)(require('fs').existsSync('on-disk') ? 'app.db' : ':memory:');
        db.exec('pragma journal_mode = wal; create table if not exists rows (id integer primary key, body blob)');
        require('http').createServer((request, response) => {
          if (request.url === '/fill') db.exec(`with recursive n(i) as (select 1 union all select i + 1 from n where i < 12800)
            insert into rows select i, randomblob(4000) from n; pragma wal_checkpoint(truncate)`);
          // The checkpoint is the worst case: the database itself changes, so all of it is read.
          if (request.url === '/change') db.exec(`update rows set body = randomblob(4000)
            where id = (select abs(random()) % 12800 + 1); pragma wal_checkpoint(truncate)`);
          response.setHeader('content-type', 'text/html').end(require('fs').readFileSync('page.html'));
        }).listen(process.env.PORT);
        """;

    private final Stack stack;
    private final Results results;
    private final int samples;
    private final Api api;

    DataCost(Stack stack, Results results, int runs) {
        this.stack = stack;
        this.results = results;
        samples = runs * SAMPLES_A_RUN;
        api = stack.newTenant();
    }

    void run() {
        edits();
        checkpoints();
    }

    /** Two apps that differ only in whether their database is a file. */
    private void edits() {
        App app = new App(
                "data",
                Map.of("server.js", SERVER.getBytes(UTF_8), "page.html", "<h1>Rows</h1>".getBytes(UTF_8)),
                "page.html",
                "Rows",
                "/");
        try (var without = new PawlPreview(stack, api, app);
                var with = new PawlPreview(stack, api, app.with("on-disk", new byte[0]))) {
            for (PawlPreview project : List.of(without, with)) {
                project.firstBuild();
                project.visit("/fill");
                project.edit("Warm-up");
            }
            long mostStored = 0;
            for (int round = 0; round < samples; round++) {
                timeEdit(without, NO_DATA, round);
                long before = stack.storedDataBytes();
                timeEdit(with, DATABASE, round);
                mostStored = Math.max(mostStored, stack.storedDataBytes() - before);
            }
            results.set(STORED_KIB, mostStored / 1024.0);
        }
    }

    private void timeEdit(PawlPreview project, String variant, int round) {
        Waits.rest();
        project.visit("/change");
        Sample edit = project.edit("Edit " + round);
        results.add(Network.LOCAL, Scenario.DATA, "edit", variant, edit);
        results.add(
                Network.LOCAL,
                Scenario.DATA,
                WRITE,
                variant,
                new Sample(requireNonNull(edit.steps().get("write_files")), Map.of()));
    }

    /** No edit goes without a checkpoint, so its cost with no data is timed by itself, against the call that it replaces. */
    private void checkpoints() {
        try (var project = new PawlPreview(stack, api, Apps.site(80, 0))) {
            project.firstBuild();
            Store store = stack.bean(Store.class);
            Project stored = store.projects()
                    .select("p.name = ?", project.path().substring(1))
                    .getFirst();
            SandboxHandle handle = Stack.handle(project.sandbox());
            for (int round = 0; round < samples; round++) {
                project.edit("Edit " + round);
                Waits.rest();
                long epoch = store.projects().nextEpoch(stored.id());
                Target next = new Target(
                        stored.ref(), 0, requireNonNull(stored.sandbox()), epoch + 1, Target.Purpose.TRIAL, 0);
                results.add(
                        Network.LOCAL,
                        Scenario.DATA,
                        HOLD,
                        ALONE,
                        Sample.of(() -> handle.sidecar().hold(epoch)));
                SandboxRecord sandbox = stack.bean(SandboxFleet.class).take(next);
                results.add(
                        Network.LOCAL,
                        Scenario.DATA,
                        HOLD,
                        WITH_CHECKPOINT,
                        Sample.of(() -> stack.bean(DataTrials.class)
                                .beforeWrite(
                                        next, sandbox, handle, new SandboxMarker(1, 1, null, null, true), List.of())));
                store.sandboxes().serve(stored.id(), next.sandbox(), next.epoch());
            }
        }
    }
}
