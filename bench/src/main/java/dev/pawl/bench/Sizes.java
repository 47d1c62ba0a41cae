package dev.pawl.bench;

import dev.pawl.bench.report.Results;
import dev.pawl.bench.report.Sample;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Times Pawl on a small project and on large ones. */
public final class Sizes {
    public static final String SMALL = "80 files";
    public static final String LARGE = "10,000 files";
    public static final String OLD = "version 5,000";

    private static final int SMALL_FILES = 80;
    private static final int LARGE_FILES = 10_000;
    private static final int VERSIONS = 5_000;

    /** These timings are short, so each run takes several. */
    private static final int SAMPLES_A_RUN = 4;

    private final Stack stack;
    private final Results results;
    private final int runs;
    private final Api api;

    Sizes(Stack stack, Results results, int runs) {
        this.stack = stack;
        this.results = results;
        this.runs = runs;
        api = stack.newTenant();
    }

    void edits() {
        try (PawlPreview small = site(SMALL_FILES);
                PawlPreview large = site(LARGE_FILES);
                PawlPreview old = site(SMALL_FILES)) {
            IntStream.range(1, VERSIONS).forEach(version -> old.store("Version " + version));
            List<Map.Entry<String, PawlPreview>> projects =
                    List.of(Map.entry(SMALL, small), Map.entry(LARGE, large), Map.entry(OLD, old));
            projects.forEach(project -> project.getValue().edit("Warm-up"));
            for (int round = 0; round < runs * SAMPLES_A_RUN; round++) {
                for (Map.Entry<String, PawlPreview> project : projects) {
                    Waits.rest();
                    results.add(
                            Network.LOCAL,
                            Scenario.SCALE,
                            "edit",
                            project.getKey(),
                            project.getValue().edit("Edit " + round));
                }
            }
        }
    }

    void calls() {
        calls(SMALL, SMALL_FILES);
        calls(LARGE, LARGE_FILES);
    }

    private void calls(String size, int fileCount) {
        for (int run = 0; run <= runs; run++) {
            byte[] change = Api.change(Apps.site(fileCount, run + 1).files(), false);
            Sample upload = Sample.of(() -> api.submit("/upload/builds", change));
            if (run > 0) {
                results.add(Network.LOCAL, Scenario.CALLS, "upload", size, upload);
            }
            api.delete("/upload");
            Waits.rest();
        }
        try (PawlPreview project = site(fileCount)) {
            IntStream.range(0, 50).forEach(version -> project.store("Version " + version));
            Waits.rest();
            read("file read", size, project.path() + "/files/pages/0/40.html");
            read("listing", size, project.path() + "/files");
            read("history of 50 versions", size, project.path() + "/builds?limit=50");
            read("diff of one edit", size, project.path() + "/diff");
            read("archive", size, project.path() + "/archive");
            read("events of the first build", size, project.path() + "/events?version=1");
        }
    }

    private void read(String call, String size, String path) {
        Supplier<Sample> timing = () -> Sample.of(() -> api.download(path));
        double warmUpMillis = 0;
        while (warmUpMillis < 500) {
            warmUpMillis += timing.get().millis();
        }
        results.addAll(
                Scenario.CALLS,
                call,
                size,
                Stream.generate(timing).limit((long) runs * SAMPLES_A_RUN).toList());
    }

    private PawlPreview site(int fileCount) {
        var project = new PawlPreview(stack, api, Apps.site(fileCount, 0));
        project.firstBuild();
        stack.dropSpares();
        return project;
    }
}
