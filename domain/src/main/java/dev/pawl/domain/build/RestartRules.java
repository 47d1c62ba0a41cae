package dev.pawl.domain.build;

import java.util.Set;
import java.util.regex.Pattern;

/** Which changes a hot-reloading server misses, or picks up by restarting itself at a moment that nobody can see. */
public final class RestartRules {
    private static final Set<String> READ_AT_START = Set.of(
            "package.json",
            "angular.json",
            "gatsby-config.js",
            "gatsby-config.mjs",
            "gatsby-config.ts",
            "gatsby-node.js",
            "gatsby-node.mjs",
            "gatsby-node.ts",
            "setupProxy.js",
            "instrumentation.js",
            "instrumentation.ts",
            "browserslist");

    private static final Pattern TOOL_CONFIG = Pattern.compile(
            "(?:vite|next|astro|svelte|nuxt|vue|remix|react-router|quasar|docusaurus|webpack|rspack|rsbuild|craco"
                    + "|tailwind|windi|uno|unocss|panda|postcss|babel)\\.config\\..+"
                    + "|[tj]sconfig(?:\\..+)?\\.json"
                    + "|\\.(?:env|babelrc|postcssrc|swcrc|browserslistrc|parcelrc|proxyrc|nuxtrc)(?:\\..+)?");

    private RestartRules() {}

    /** Whether adding, changing or deleting this file needs a restart even of a server that reloads by itself. */
    public static boolean needsRestart(String changedPath) {
        String name = changedPath.substring(changedPath.lastIndexOf('/') + 1);
        return READ_AT_START.contains(name) || TOOL_CONFIG.matcher(name).matches();
    }
}
