package dev.pawl.domain.data;

import dev.pawl.domain.Limits;
import java.util.List;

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
        .docusaurus/ .vinxi/ .nitro/ .pnpm-store/ **/.yarn/cache/ **/.yarn/unplugged/ **/.yarn/install-state.gz
        **/.wrangler/tmp/ *.tsbuildinfo .eslintcache __pycache__/ .venv/ venv/ .pytest_cache/ .mypy_cache/
        .ruff_cache/ *-shm *.pid
        """;

    private static final String BUILD_OUTPUT_AND_LOGS = """
        .output/ .vercel/ .netlify/ /coverage/ *.egg-info/ **/dist/** **/build/** /out/** !**/dist/**/ !**/build/**/
        !/out/**/ package.json package-lock.json npm-shrinkwrap.json pnpm-lock.yaml pnpm-workspace.yaml yarn.lock
        bun.lock bun.lockb tsconfig*.json jsconfig.json *.d.ts *.gen.ts *.timestamp-* *.log nohup.out
        """;

    /** Compiled servers keep databases and uploads beside their code, and LevelDB's numbered logs hold rows. */
    private static final String DATA_ALL_THE_SAME = """
        !*.db !*.sqlite !*.sqlite3 !*-wal !*-journal !db.json !data.json !database.json ![0-9][0-9][0-9][0-9][0-9][0-9].log
        !**/uploads/** !**/data/** !**/storage/** !/@data/**
        """;

    public static final DataRules WORKSPACE = new DataRules(
            words(DEPENDENCIES_AND_CACHES), List.of(), List.of(), false, Limits.DATA_BYTES, Limits.DATA_FILES);

    /** @param dataPaths the setting: each pattern adds paths, or after "!" leaves them out */
    public static DataRules ofPreview(List<String> dataPaths) {
        return new DataRules(
                words(BUILD_OUTPUT_AND_LOGS + DATA_ALL_THE_SAME + DEPENDENCIES_AND_CACHES),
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
        return List.of(text.strip().split("\\s+"));
    }
}
