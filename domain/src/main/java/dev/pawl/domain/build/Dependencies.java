package dev.pawl.domain.build;

import java.util.Map;
import java.util.Set;

/**
 * One set of dependencies, apart from the app that has them.
 *
 * @param files all that an installer reads, with the app's name and scripts taken out
 * @param lockfile the path of the lockfile, which is among the files if the set is locked
 * @param key a hash of the template and those files
 * @param family a hash of all that but the dependency lists and the lockfile
 * @param direct each name in package.json, with what it asks for
 * @param packages each package that the lockfile names, with its version; empty if that is not known
 */
public record Dependencies(
        String template,
        Map<String, String> files,
        String lockfile,
        String key,
        String family,
        Map<String, String> direct,
        Set<String> packages) {

    /** Below this, an installer spends more on undoing the layer than the layer saves. */
    private static final double NEAR_ENOUGH = 0.5;

    public boolean isLocked() {
        return files.containsKey(lockfile);
    }

    /** What a layer holds, as far as it decides whether another set can start from it. */
    public record Installed(Map<String, String> direct, Set<String> packages, boolean freshlyResolved) {}

    /** How much of the work a layer of this family has done, from 0, which means that it is of no use, to 1. */
    public double nearness(Installed layer) {
        double shared = isLocked()
                ? overlap(packages, layer.packages())
                : resolvesAlike(layer)
                        ? overlap(direct.entrySet(), layer.direct().entrySet())
                        : 0;
        return shared < NEAR_ENOUGH ? 0 : shared;
    }

    /**
     * With no lockfile, an installer keeps any version on disk that fits. That is what a clean install would choose
     * only if the layer chose lately, from the same ranges, and held nothing back.
     */
    private boolean resolvesAlike(Installed layer) {
        return layer.freshlyResolved()
                && layer.direct().entrySet().stream()
                        .allMatch(theirs -> direct.containsKey(theirs.getKey())
                                ? theirs.getValue().equals(direct.get(theirs.getKey()))
                                : theirs.getValue().matches("\\^[\\d.]+|latest|\\*"));
    }

    private static double overlap(Set<?> one, Set<?> other) {
        long shared = one.stream().filter(other::contains).count();
        return shared == 0 ? 0 : (double) shared / (one.size() + other.size() - shared);
    }
}
