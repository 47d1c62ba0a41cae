package dev.pawl.activities.preview;

import dev.pawl.activities.diagnosis.ProcessLogs;
import dev.pawl.activities.framework.Framework;
import dev.pawl.activities.site.SiteMap;
import dev.pawl.core.sandbox.ServerRequest;
import dev.pawl.domain.build.Recipe;
import java.time.Duration;

/** Tells the sidecar which server to wait for. */
public final class ServerRequests {
    private ServerRequests() {}

    public static ServerRequest of(Recipe recipe, SiteMap site, boolean patient, Duration limit) {
        return new ServerRequest(
                recipe.port(),
                recipe.portIsFixed(),
                recipe.frontEnd() == null ? null : recipe.frontEnd().program(),
                site.hasPage(),
                site.base(),
                ProcessLogs.LAST_WORDS
                        + site.rule(Framework::compiler)
                                .map(own -> "|" + own.failed())
                                .orElse(""),
                patient,
                limit.toMillis());
    }
}
