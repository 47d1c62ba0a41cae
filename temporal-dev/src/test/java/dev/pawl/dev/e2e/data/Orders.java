package dev.pawl.dev.e2e.data;

import static dev.pawl.dev.e2e.Life.soon;
import static dev.pawl.dev.e2e.Verdicts.assertReady;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.dev.e2e.App;
import dev.pawl.dev.e2e.Reply;
import dev.pawl.dev.e2e.Shop;
import dev.pawl.dev.e2e.Stack;
import java.util.List;
import okhttp3.Request;
import okhttp3.RequestBody;

/** What the tests of data share. */
final class Orders {
    private Orders() {}

    /** A live shop with the order "first". */
    static App openShop(Stack stack) {
        App app = stack.newApp("shop");
        assertReady(app.build(Shop.version("Shop")));
        order(app, "/order/first");
        return app;
    }

    static void order(App app, String path) {
        Reply reply =
                Reply.to(new Request.Builder().url(app.previewUrl() + path).post(RequestBody.EMPTY));
        assertThat(reply.status()).as(reply::text).isEqualTo(200);
    }

    static String orders(App app) {
        assertThat(app.visit("/integrity").text()).isEqualTo("ok");
        return app.visit("/orders").text();
    }

    /** Gives the project's state after it. */
    static String call(App app, String lifecycleCall) {
        return app.call("POST", "/" + lifecycleCall, null).json().path("state").asString();
    }

    static List<String> savedPaths(App app, String query) {
        return app.get("/data" + query).path("files").findValuesAsString("path");
    }

    static void awaitSaved(App app, String query, String path) {
        soon().until(() -> savedPaths(app, query).contains(path));
    }
}
