package dev.pawl.dev.upgrade;

import dev.pawl.api.ApiApplication;
import dev.pawl.worker.WorkerApplication;

/** What it takes to start one version's worker and API. */
public record Code(String name, String classpath, String workerClass, String apiClass) {
    public static final Code TODAY = new Code(
            "today",
            System.getProperty("java.class.path"),
            WorkerApplication.class.getName(),
            ApiApplication.class.getName());
}
