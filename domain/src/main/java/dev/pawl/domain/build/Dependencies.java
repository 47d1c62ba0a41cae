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
 * @param packages each package that the lockfile names, with its version and checksum; empty if that is not known
 */
public record Dependencies(
        String template,
        Map<String, String> files,
        String lockfile,
        String key,
        String family,
        Map<String, String> direct,
        Set<String> packages) {

    public boolean isLocked() {
        return files.containsKey(lockfile);
    }
}
