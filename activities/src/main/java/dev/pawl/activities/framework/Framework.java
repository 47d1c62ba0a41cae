package dev.pawl.activities.framework;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.pawl.core.Resources;
import dev.pawl.domain.version.SourceFiles;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.dataformat.yaml.YAMLMapper;

/**
 * How one framework is started and checked, from its YAML file beside this class. Patterns that the sidecar gets are strings.
 *
 * @param dependency the package that shows a project to use it
 * @param config the name of its configuration file, less the extension
 * @param baseOption the option there that puts all pages beneath a path
 * @param handlers matches the files of routes that are not pages
 * @param loadingScreen matches the 503 that it serves while it starts
 * @param errorPage matches its own page for an error, whatever the status
 * @param autoImports whether code may use names that it never imports
 */
public record Framework(
        String dependency,
        @Nullable DevServer devServer,
        @Nullable String config,
        @Nullable String baseOption,
        @JsonSetter(nulls = Nulls.AS_EMPTY) List<FileRoutes> routes,
        @Nullable Pattern handlers,
        @Nullable String loadingScreen,
        @Nullable Pattern errorPage,
        @Nullable Compiler compiler,
        @Nullable Placeholder placeholder,
        boolean autoImports) {
    private static final YAMLMapper YAML = YAMLMapper.builder()
            .enable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .disable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
            .build();

    /** A framework stands before the bundler that it is built on. */
    public static final List<Framework> ALL = Stream.of("""
            next nuxt nuxi astro angular react-router react-router-files react-router-auto-routes remix gatsby
            docusaurus vitepress vinxi react-scripts vue-cli rsbuild sveltekit tanstack-router auto-import vite
            webpack""".split("\\s"))
            .map(name -> YAML.readValue(Resources.read(Framework.class, name + ".yaml"), Framework.class))
            .toList();

    /**
     * A server that picks up changed files by itself.
     *
     * @param subcommands matches the first arguments with which its program serves
     */
    public record DevServer(String command, Pattern subcommands, int port, boolean ignoresPortOption) {
        public String program() {
            return command.split(" ", 2)[0];
        }
    }

    /**
     * Pages that are made by where their files lie.
     *
     * @param page matches a page's path from the app's folder, and its group is the route
     * @param wrappers matches the names of files that are part of each page in their folder and beneath it
     * @param companions matches the names of files that are part of the page in their folder
     * @param containing is found in a file that is a page
     * @param inPage whether a router in the browser shows them
     */
    public record FileRoutes(
            Pattern page,
            @Nullable Pattern wrappers,
            @Nullable Pattern companions,
            @Nullable Pattern containing,
            boolean dotsAreSlashes,
            boolean inPage) {}

    /**
     * The app that a spare's dev server compiles while it waits.
     *
     * @param plugins matches the packages that a configuration may import, since they read no source as they start
     * @param folders those that the server looks for only as it starts
     */
    public record Placeholder(Pattern plugins, List<String> folders, List<PlaceholderFile> files) {}

    /**
     * @param like in place of a path, matches a file that the project must have, and that this one stands for
     * @param with a package without which the file is left out
     * @param text in which $root is the way to the project's root, and $imports puts the packages' modules that the app's
     *     pages import into {@code modules}
     */
    public record PlaceholderFile(
            @Nullable String path,
            @Nullable Pattern like,
            @Nullable String with,
            String text) {}

    /** What a compiler prints when it has ended, when it has failed, and before each error's place. */
    public record Compiler(String ended, String failed, String error) {}

    /** The text of its configuration file in a folder, which is empty or ends in a slash. */
    public Optional<String> configuration(SourceFiles files, String folder) {
        return Stream.of("ts", "js", "mjs", "mts", "cjs")
                .filter(_ -> config != null)
                .flatMap(extension -> files.text(folder + config + "." + extension).stream())
                .findFirst();
    }
}
