package dev.pawl.domain.data;

import static java.util.Objects.requireNonNull;

import dev.pawl.domain.Limits;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Which files beside a version's own are kept. The lists are patterns of a .gitignore. The sidecar's survey.ts has the
 * same shape.
 *
 * @param keepsGenerated whether to keep what an install or a build tool made too, for a rollback
 */
public record DataRules(
        List<String> passedOver,
        List<String> added,
        List<String> leftOut,
        boolean keepsGenerated,
        long mostBytes,
        int mostFiles) {
    private static final String DEPENDENCIES_AND_CACHES = """
        .next/ .nuxt/ .svelte-kit/ .astro/ .vite/ .turbo/ .cache/ .angular/ .parcel-cache/ .react-router/ .tanstack/
        .contentlayer/ .source/ .expo/ .nx/ **/.vitepress/cache/
        .docusaurus/ .vinxi/ .nitro/ .pnpm-store/ **/.yarn/cache/ **/.yarn/unplugged/ **/.yarn/install-state.gz
        **/.wrangler/tmp/ *.tsbuildinfo .eslintcache __pycache__/ .venv/ venv/ .pytest_cache/ .mypy_cache/
        .ruff_cache/
        """;

    private static final String BUILD_OUTPUT_AND_LOGS = """
        .output/ .vercel/ .netlify/ /coverage/ *.egg-info/ **/dist/** **/build/** /out/** !**/dist/**/ !**/build/**/
        !/out/**/ package.json package-lock.json npm-shrinkwrap.json pnpm-lock.yaml pnpm-workspace.yaml yarn.lock
        bun.lock bun.lockb tsconfig*.json jsconfig.json *.d.ts *.gen.ts *.timestamp-* *.css *.map _site/ *.log nohup.out
        """;

    /** Compiled servers keep databases and uploads beside their code, and LevelDB's numbered logs hold rows. */
    private static final String DATA_ALL_THE_SAME = """
        !**/{dist,build}/**/*.{json,csv,png,jpg,jpeg,gif,webp,pdf} **/{dist,build}/{assets,static/media}/*
        **/{dist,build}/**/{*manifest,package}.json !*.{db,db3,sqlite,sqlite3} !*-{wal,journal}
        ![0-9][0-9][0-9][0-9][0-9][0-9].log !**/{uploads,data,storage}/** **/{dist,build}/**/*.{js,mjs,cjs,map,d.ts}
        """;

    /** These describe processes that run, and would mislead the next ones. */
    private static final String OF_THE_MOMENT = " *-shm *.pid";

    private static final Pattern CHOICE = Pattern.compile("\\{(.*?)}");

    public static final DataRules WORKSPACE = new DataRules(
            words(DEPENDENCIES_AND_CACHES + OF_THE_MOMENT),
            List.of(),
            List.of(),
            false,
            Limits.DATA_BYTES,
            Limits.DATA_FILES);

    /** @param dataPaths the setting: each pattern adds paths, or after "!" leaves them out */
    public static DataRules ofPreview(List<String> dataPaths) {
        return new DataRules(
                words(BUILD_OUTPUT_AND_LOGS + DATA_ALL_THE_SAME + DEPENDENCIES_AND_CACHES + "!/@data/**"
                        + OF_THE_MOMENT),
                dataPaths.stream().filter(pattern -> !pattern.startsWith("!")).toList(),
                dataPaths.stream()
                        .filter(pattern -> pattern.startsWith("!"))
                        .map(pattern -> pattern.substring(1))
                        .toList(),
                true,
                Limits.DATA_BYTES,
                Limits.DATA_FILES);
    }

    private static List<String> words(String text) {
        return Stream.of(text.strip().split("\\s+"))
                .flatMap(DataRules::spelledOut)
                .toList();
    }

    /** A .gitignore has no braces. */
    private static Stream<String> spelledOut(String pattern) {
        Matcher choice = CHOICE.matcher(pattern);
        return choice.find()
                ? Stream.of(requireNonNull(choice.group(1)).split(","))
                        .flatMap(each -> spelledOut(
                                pattern.substring(0, choice.start()) + each + pattern.substring(choice.end())))
                : Stream.of(pattern);
    }
}
