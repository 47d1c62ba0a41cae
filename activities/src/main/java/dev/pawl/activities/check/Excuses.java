package dev.pawl.activities.check;

import static java.util.Objects.requireNonNull;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import dev.pawl.core.sandbox.Observation.FailedRequest;
import dev.pawl.core.sandbox.Observation.Page;
import dev.pawl.core.sandbox.Observation.Thrown;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** The errors that do not show the app to be broken: it recovers, or the cause lies outside it. */
final class Excuses {
    private static final Pattern HYDRATION = Pattern.compile("Hydration failed|error while hydrating"
            + "|Text content does not match server-rendered HTML|received an update before it finished hydrating");
    private static final Pattern UNDEFINED = Pattern.compile("^ReferenceError: (\\S+) is not defined");
    private static final Pattern NETWORK =
            Pattern.compile("(?i)failed to (?:fetch|load)|network ?error|could not load");

    /** Globals that are not named after their libraries. */
    private static final Map<String, String> LIBRARIES =
            Map.of("$", "jquery", "_", "lodash", "L", "leaflet", "ga", "analytics", "fbq", "fbevents");

    private Excuses() {}

    static boolean excuse(Thrown thrown, Page page) {
        if (thrown.foreign() || HYDRATION.matcher(thrown.message()).find() || lacksLibrary(thrown, page)) {
            return true;
        }
        // An outside request that failed excuses its own error, and not what the app then does wrong.
        boolean isTheRequests = NETWORK.matcher(thrown.message()).find()
                && page.failedRequests().stream()
                        .anyMatch(request -> request.external()
                                && (request.isData()
                                        || request.isScript()
                                        || thrown.message().contains(request.place())));
        return isTheRequests || (thrown.kind() == Thrown.Kind.REJECTED && thrown.refusal());
    }

    /** The name must match, or an unreachable analytics script would excuse every misspelt variable. */
    private static boolean lacksLibrary(Thrown thrown, Page page) {
        Matcher undefined = UNDEFINED.matcher(thrown.message());
        if (!undefined.find()) {
            return false;
        }
        String global = requireNonNull(undefined.group(1));
        String name = letters(LIBRARIES.getOrDefault(global, global));
        return name.length() > 1
                && unreachableScripts(page)
                        .anyMatch(script -> letters(script.place()).contains(name));
    }

    /** A script that its host says does not exist is missing for visitors too. */
    private static Stream<FailedRequest> unreachableScripts(Page page) {
        return page.failedRequests().stream()
                .filter(request -> request.external() && request.isScript() && request.status() != 404);
    }

    private static String letters(String text) {
        return text.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", "");
    }
}
