package dev.pawl.bench;

import dev.pawl.bench.report.Sample;
import dev.pawl.e2b.client.Upload;
import java.time.Duration;
import java.util.List;

/** What such back ends usually do. */
final class PlainPipeline extends Baseline {
    PlainPipeline(Stack stack, App app) {
        super(stack, app, Duration.ofSeconds(3));
    }

    @Override
    public Sample edit(String text) {
        Sample sample = super.edit(text);
        run(kill("second"));
        return sample;
    }

    @Override
    void writeFiles(List<Upload> files) {
        files.forEach(sandbox().files()::upload);
    }

    @Override
    void installAndStart() {
        installAndStart("server");
    }

    /** Nothing stops the first server, so it keeps the port and answers the first poll. */
    @Override
    void afterEdit() {
        installAndStart("second");
        poll("/", page -> true);
    }

    @Override
    void afterResume() {
        run(kill("server"));
        installAndStart();
    }

    private void installAndStart(String name) {
        run(NPM_INSTALL);
        run(inBackground(name, "npm run " + app.scriptName() + " --" + portOptions()));
    }

    @Override
    void awaitServer() {
        poll("/", _ -> true);
        super.awaitServer();
    }
}
