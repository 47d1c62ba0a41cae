package dev.pawl.activities.recipe;

import static java.util.stream.Collectors.joining;

import java.util.Map;
import java.util.TreeMap;

/** The variables that npm gives a script, for one that runs without it. */
final class NpmVariables {
    private NpmVariables() {}

    /** False if npm would make a variable that takes more than copying a value. */
    static boolean areKnownFor(Manifest manifest) {
        return !manifest.json().has("config")
                && !manifest.json().has("bin")
                && manifest.json().at("/directories/bin").isMissingNode()
                && manifest.json().path("engines").properties().stream()
                        .allMatch(engine -> engine.getKey().matches("\\w+")
                                && engine.getValue().isString());
    }

    /** Lines of bash. */
    static String export(Manifest manifest, String script) {
        Map<String, String> variables = new TreeMap<>();
        variables.put("npm_lifecycle_event", script);
        manifest.script(script).ifPresent(text -> variables.put("npm_lifecycle_script", text));
        manifest.text("/name").ifPresent(name -> variables.put("npm_package_name", name));
        manifest.text("/version").ifPresent(version -> variables.put("npm_package_version", version));
        manifest.json()
                .path("engines")
                .forEachEntry((name, range) -> variables.put("npm_package_engines_" + name, range.asString()));
        return ScriptParts.NPM_VARIABLES
                + variables.entrySet().stream()
                        .map(variable -> "export " + ScriptParts.assign(variable.getKey(), variable.getValue()))
                        .collect(joining());
    }
}
