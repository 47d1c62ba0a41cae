package dev.pawl.worker;

import org.springframework.boot.WebApplicationType;
import org.springframework.boot.builder.SpringApplicationBuilder;

/** A worker as a process of its own. */
public final class WorkerApplication {
    private WorkerApplication() {}

    public static void main(String[] args) {
        new SpringApplicationBuilder(WorkerConfiguration.class)
                .web(WebApplicationType.NONE)
                .properties(
                        "spring.config.name=pawl-worker", "spring.main.keep-alive=true", "spring.main.banner-mode=off")
                .run(args);
    }
}
