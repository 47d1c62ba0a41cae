package dev.pawl.domain.build;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What a version's check found, beside its verdict.
 *
 * @param errors all faults, the verdict's first
 * @param pages what is known of each route and API call, from this check or from those of the versions before it
 * @param suspects the keys of the pages that failed, if live may have them all broken too
 */
public record Findings(
        List<String> checkedPaths, List<BuildError> errors, Map<String, Page> pages, List<String> suspects) {
    public static final Findings NONE = new Findings(List.of(), List.of(), Map.of(), List.of());

    /** @param path where it was seen, which for a dynamic route is one example; for an API call, the key of its page */
    public record Page(String path, boolean broken, int textLength, int styleRules) {}

    public boolean hasBroken(String key) {
        Page page = pages.get(key);
        return page != null && page.broken();
    }

    public Findings withPages(Map<String, Page> newer) {
        Map<String, Page> all = new TreeMap<>(pages);
        all.putAll(newer);
        return new Findings(checkedPaths, errors, all, suspects);
    }
}
