package dev.pawl.api;

import org.springframework.boot.builder.SpringApplicationBuilder;

/** Runs the API and the gateway in a process of their own. */
public final class ApiApplication {
    private ApiApplication() {}

    public static void main(String[] arguments) {
        new SpringApplicationBuilder(ApiConfiguration.class)
                .properties("spring.config.name=pawl-api")
                .run(arguments);
    }
}
