package dev.pawl.activities.recipe;

import java.util.Arrays;
import java.util.Optional;

/** The dev servers that reload by themselves. A framework stands before the bundler that it is built on. */
enum DevServer {
    NEXT("next", "next dev", "|dev", 3000),
    NUXT("nuxt", "nuxt dev", "dev", 3000),
    NUXI("nuxi", "nuxi dev", "dev", 3000),
    ASTRO("astro", "astro dev", "dev", 4321),
    ANGULAR("@angular/cli", "ng serve", "serve|s|dev", 4200),
    REACT_ROUTER("@react-router/dev", "react-router dev", "dev", 5173),
    REMIX("@remix-run/dev", "remix vite:dev", "vite:dev", 5173),
    GATSBY("gatsby", "gatsby develop", "develop", 8000),
    DOCUSAURUS("@docusaurus/core", "docusaurus start", "start", 3000),
    VITEPRESS("vitepress", "vitepress dev", "|dev", 5173),
    VINXI("vinxi", "vinxi dev", "dev", 3000),
    REACT_SCRIPTS("react-scripts", "react-scripts start", "start", 3000),
    VUE_CLI("@vue/cli-service", "vue-cli-service serve", "serve", 8080),
    RSBUILD("@rsbuild/core", "rsbuild dev", "|dev", 3000),
    VITE("vite", "vite", "(?!build$|preview$|optimize$).*", 5173),
    WEBPACK("webpack-dev-server", "webpack serve", "serve|server|s", 8080);

    private final String dependency;
    private final String command;
    private final String subcommands;
    private final int port;

    DevServer(String dependency, String command, String subcommands, int port) {
        this.dependency = dependency;
        this.command = command;
        this.subcommands = subcommands;
        this.port = port;
    }

    /** The framework whose program this command runs, to serve or not. */
    static Optional<DevServer> owning(ScriptCommand command) {
        return Arrays.stream(values())
                .filter(server -> server.command.split(" ")[0].equals(command.program()))
                .findFirst();
    }

    static Optional<DevServer> startedBy(ScriptCommand command) {
        return owning(command).filter(server -> command.subcommand().matches(server.subcommands));
    }

    static Optional<DevServer> dependedOn(Manifest manifest) {
        return Arrays.stream(values())
                .filter(server -> manifest.dependsOn(server.dependency))
                .findFirst();
    }

    String command() {
        return command;
    }

    int port() {
        return port;
    }

    boolean takesPortOption() {
        return this != REACT_SCRIPTS;
    }
}
