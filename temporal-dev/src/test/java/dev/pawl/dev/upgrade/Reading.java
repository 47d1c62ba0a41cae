package dev.pawl.dev.upgrade;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** Asks an API for all that it stores, and keeps the exchanges. */
final class Reading {
    final List<Exchange> exchanges = new ArrayList<>();

    private final Sql database;

    Reading(Sql database) {
        this.database = database;
    }

    JsonNode keep(Caller caller, Call call) {
        Exchange exchange = Exchange.with(caller, call).withoutProse();
        assertThat(exchange.status()).as(exchange::toString).isBetween(200, 299);
        exchanges.add(exchange);
        return exchange.reply();
    }

    void keepRefusal(Caller caller, Call call, int status) {
        Exchange exchange = Exchange.with(caller, call).withoutProse();
        assertThat(exchange.status()).as(exchange::toString).isEqualTo(status);
        exchanges.add(exchange);
    }

    void tenant(Caller caller, String tenant) {
        get(caller, "/keys");
        get(caller, "/tenants/" + tenant + "/limits");
        for (JsonNode webhook : get(caller, "/webhooks").path("webhooks")) {
            get(caller, "/webhooks/" + webhook.path("id").asString() + "/deliveries");
        }
        for (JsonNode project : get(caller, "/projects").path("projects")) {
            String name = project.path("id").asString();
            versions(caller, "~" + name);
            workspace(caller, "~" + name);
            String last = database.column("select last_event from projects where tenant = '%s' and name = '%s'"
                            .formatted(tenant, name))
                    .getFirst();
            keep(
                    caller,
                    caller.call("GET", "~" + name + "/events?after=0", null).untilEvent(last));
        }
    }

    private void versions(Caller caller, String project) {
        for (JsonNode build : get(caller, project + "/builds").path("builds")) {
            int version = build.path("version").asInt();
            get(caller, project + "/diff?to=" + version);
            String screenshot = project + "/builds/" + version + "/screenshot";
            if (Exchange.with(caller, caller.call("GET", screenshot, null)).status() == 200) {
                get(caller, screenshot);
            }
        }
        get(caller, project + "/files?content=true");
        get(caller, project + "/logs");
    }

    private void workspace(Caller caller, String project) {
        for (JsonNode command : caller.get(project + "/commands").path("commands")) {
            get(caller, project + "/commands/" + command.path("id").asInt());
        }
        for (JsonNode attachment : get(caller, project + "/attachments").path("attachments")) {
            get(caller, project + "/attachments/" + attachment.path("name").asString());
        }
        for (JsonNode artifact : get(caller, project + "/artifacts").path("artifacts")) {
            get(caller, project + "/artifacts/" + artifact.path("id").asInt());
        }
    }

    private JsonNode get(Caller caller, String path) {
        return keep(caller, caller.call("GET", path, null));
    }
}
