package dev.pawl.domain.build;

import static java.util.Objects.requireNonNull;

import dev.pawl.domain.Hashes;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * All the code that has run in a spare, or that a version would run there. One tenant's projects may belong to
 * different people, so a version gets a spare only if it would have run all of that code itself.
 *
 * @param inputs a hash of each file that the dev server has read
 * @param layout the paths of the placeholder, which follow the folders that the server looks for as it starts
 */
public record Footprint(String base, @Nullable Packages packages, Map<String, String> inputs, Set<String> layout) {
    /**
     * @param key that of the dependencies as they were asked for
     * @param lockedKey that of the same under the lockfile that their install left, once that is known
     * @param locked whether a lockfile chose their versions
     * @param all each one with its version and checksum, as far as a lockfile says
     */
    public record Packages(
            String family,
            String key,
            @Nullable String lockedKey,
            boolean locked,
            Map<String, String> direct,
            Set<String> all) {
        static Packages of(Dependencies asked) {
            return new Packages(asked.family(), asked.key(), null, asked.isLocked(), asked.direct(), asked.packages());
        }

        /** A package's script could have written that lockfile, so it counts only if the registry chose them all. */
        Packages installedAs(Dependencies installed) {
            boolean isVouchedFor = !locked || installed.key().equals(key);
            return isVouchedFor
                    ? new Packages(family, key, installed.key(), locked, direct, installed.packages())
                    : this;
        }

        boolean areThoseOf(Packages wanted, boolean isFresh) {
            return wanted.key.equals(lockedKey) || (isFresh && wanted.key.equals(key));
        }

        /** With no lockfile, an installer keeps any version on disk that fits, which must be what it would choose. */
        public boolean arePartOf(Packages wanted, boolean isFresh) {
            return family.equals(wanted.family)
                    && wanted.direct.entrySet().containsAll(direct.entrySet())
                    && (areThoseOf(wanted, isFresh)
                            || (wanted.locked ? !all.isEmpty() && wanted.all.containsAll(all) : isFresh && !locked));
        }
    }

    /** How much of a version's work a spare has done, from least to most. */
    public enum Fit {
        NONE,
        BROWSER,
        SOME_PACKAGES,
        ALL_PACKAGES,
        SERVER
    }

    /** @param isFresh whether the spare chose its versions so lately that a new install would choose the same */
    public Fit fitFor(Footprint wanted, boolean isFresh) {
        if (!base.equals(wanted.base) || !wanted.inputs.entrySet().containsAll(inputs.entrySet())) {
            return Fit.NONE;
        }
        if (packages == null) {
            return Fit.BROWSER;
        }
        if (wanted.packages == null || !packages.arePartOf(wanted.packages, isFresh)) {
            return Fit.NONE;
        }
        if (!packages.areThoseOf(wanted.packages, isFresh)) {
            return Fit.SOME_PACKAGES;
        }
        return !inputs.isEmpty() && inputs.equals(wanted.inputs) && layout.equals(wanted.layout)
                ? Fit.SERVER
                : Fit.ALL_PACKAGES;
    }

    /** Of two spares that fit equally, the larger has done more. */
    public int size() {
        return inputs.size() + (packages == null ? 0 : packages.direct.size());
    }

    public Footprint installedAs(Dependencies installed) {
        return new Footprint(base, requireNonNull(packages).installedAs(installed), inputs, layout);
    }

    /** Equal for spares that can take each other's place. */
    public String key() {
        return Hashes.sha256(
                base + (packages == null ? "" : packages.key) + new TreeMap<>(inputs) + new TreeSet<>(layout));
    }
}
