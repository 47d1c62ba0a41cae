package dev.pawl.dev.e2e.verdicts;

import static dev.pawl.dev.e2e.Verdicts.assertFault;
import static dev.pawl.dev.e2e.Verdicts.assertReady;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.dev.e2e.App;
import dev.pawl.dev.e2e.Sources;
import dev.pawl.dev.e2e.Verdicts;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import tools.jackson.databind.JsonNode;

@Tag("full")
@Timeout(400)
class SlowFrameworksTest {
    @Test
    void angularFailsThoughItServesItsOldBundle() {
        try (Input input = new Input("angular-does-not-compile")) {
            assertFault(input.afterReady(), "COMPILE_ERROR", "main.ts:4");
            Verdicts.assertKeepsSecrets(input.app, "");
        }
    }

    @Test
    void aNextRouteIsFilledFromALink() {
        try (Input input = new Input("next-dynamic-route")) {
            JsonNode edit = input.afterReady();

            assertFault(edit, "HTTP_ERROR", "app/pots/[id]/page.jsx", "At /pots/7: ", "generateStaticParams");
            assertFault(
                    input.app.change(Sources.onLive(
                            Map.of("app/about/page.jsx", "export default function About() {\n  return <p>"))),
                    "SYNTAX_ERROR",
                    "app/about/page.jsx:2");
            assertThat(input.app.visit("/").text()).contains("Kiln shop");
        }
    }

    @Test
    void nuxtsErrorPageIsNoLoginWall() {
        try (Input input = new Input("nuxt-error-page")) {
            App.assertError(input.next(), "failed", "HTTP_ERROR");
        }
    }

    @Test
    void nuxtsLoadingScreenIsWaitedOut() {
        try (Input input = new Input("nuxt-loading-screen")) {
            assertReady(input.next());
            Verdicts.assertKeepsSecrets(input.app, "/_nuxt");
        }
    }

    @Test
    void svelteKitNamesTheLineOfASyntaxError() {
        try (Input input = new Input("sveltekit-syntax")) {
            assertFault(input.next(), "SYNTAX_ERROR", "src/routes/+page.svelte:1");
            assertReady(input.app.build(Map.of("src/routes/+page.svelte", "<h1>Shop</h1>")));
            Verdicts.assertKeepsSecrets(input.app, "");
        }
    }
}
