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
 * @param built what is a build's output if it was last written while a version was being brought up, and else
 *     data
 * @param keepsGenerated whether to keep what an install or a tool made too, for a rollback
 */
public record DataRules(
        List<String> passedOver,
        List<String> built,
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

    private static final String COMPILED_CODE = " **/{dist,build,.output}/**/*.{js,mjs,cjs,map,d.ts} ";

    /** LevelDB's numbered logs hold rows. A watcher may compile code at any time. */
    private static final String TOOLS_FILES_AND_LOGS = """
        .vercel/ .netlify/ /coverage/ *.egg-info/ package.json package-lock.json npm-shrinkwrap.json pnpm-lock.yaml
        pnpm-workspace.yaml yarn.lock bun.lock bun.lockb tsconfig*.json jsconfig.json *.d.ts *.gen.ts *.timestamp-*
        AGENTS.md CLAUDE.md
        *.log nohup.out ![0-9][0-9][0-9][0-9][0-9][0-9].log !**/{data,storage}/**
        """ + COMPILED_CODE + "!**/uploads/** ";

    /** A server may make its database as it starts, and keep it beside its compiled code. */
    private static final String BUILD_OUTPUT = """
        **/{dist,build,.output,_site}/** /out/** *.css *.map !*/ !*.{json,csv,png,jpg,jpeg,gif,webp,pdf}
        **/{dist,build}/{assets,static/media}/*.* **/{dist,build,.output}/**/*manifest.json
        !*.{db,db3,sqlite,sqlite3} !*-{wal,journal} !**/{uploads,data,storage}/**
        """ + COMPILED_CODE;

    /** These describe processes that run, and would mislead the next ones. */
    private static final String OF_THE_MOMENT = " *-shm *.pid";

    private static final String DATA_DIR = " !/@data/**";

    private static final Pattern CHOICE = Pattern.compile("\\{(.*?)}");

    private static final List<String> PASSED_OVER =
            words(TOOLS_FILES_AND_LOGS + DEPENDENCIES_AND_CACHES + DATA_DIR + OF_THE_MOMENT);

    private static final List<String> BUILT = words(BUILD_OUTPUT + DATA_DIR);

    public static final DataRules WORKSPACE = new DataRules(
            words(DEPENDENCIES_AND_CACHES + OF_THE_MOMENT),
            List.of(),
            List.of(),
            List.of(),
            false,
            Limits.DATA_BYTES,
            Limits.DATA_FILES);

    /** @param dataPaths the setting: each pattern adds paths, or after "!" leaves them out */
    public static DataRules ofPreview(List<String> dataPaths) {
        return new DataRules(
                PASSED_OVER,
                BUILT,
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
