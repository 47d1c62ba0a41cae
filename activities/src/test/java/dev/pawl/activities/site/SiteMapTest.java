package dev.pawl.activities.site;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.activities.recipe.Project;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SiteMapTest {
    private static final Project SPA = using("vite", "react-router")
            .with("index.html", "<!doctype html><script type=module src='/src/main.jsx'></script>")
            .with("src/main.jsx", """
                    import Home from "./pages/Home";
                    import { Shell } from "@/Shell";
                    import "./index.css";
                    const Order = lazy(() => import("./pages/Order"));
                    <Routes>
                      <Route element={<Shell title="It's open" />}>
                        <Route index element={<Home />} />
                        <Route path="orders">
                          <Route index element={<p>Don't wait</p>} />
                          <Route path={":id"} element={<Order />} />
                        </Route>
                        {/* <Route path="/old" element={<Home />} /> */}
                        <Route path="/logout" element={<Home />} />
                        <Route path="*" element={<Home />} />
                      </Route>
                    </Routes>""")
            .with("src/index.css", "")
            .with("src/Shell.jsx", "")
            .with("src/money.js", "")
            .with("src/pages/Home.jsx", "")
            .with("src/pages/Order.jsx", "import { format } from '../money.js';");

    @ParameterizedTest
    @CsvSource({
        "src/index.css, ''",
        "README.md, ''",
        "src/pages/Home.jsx, ''",
        "src/money.js, /orders /orders/:",
        "src/Shell.jsx, /orders /orders/:",
        "vite.config.js, /orders /orders/:"
    })
    void anEditReachesThePagesThatImportItsFile(String file, String pages) {
        assertThat(String.join(" ", affected(SPA, file))).isEqualTo(pages);
    }

    @Test
    void aByteOrderMarkAndNoBreakSpacesHideNoImport() {
        String source = "\uFEFFimport\u00A0{ format }\u00A0from\u00A0'../money.js';";

        assertThat(Outline.of(source).imports())
                .extracting(Outline.Import::specifier)
                .containsExactly("../money.js");
    }

    @Test
    void aTableOfObjectsIsReadAndAMenuIsNot() {
        Project app = using("vite", "vue-router").with("src/Team.vue", "").with("src/router.js", """
                const menu = [{ path: '/menu', icon: 'list' }];
                createRouter({ history: createWebHashHistory(), routes: [
                  { path: '/admin', children: [{ meta: { title: "}" }, path: 'team/:id?', component: () => import('./Team.vue') }] },
                  { path: '/:all(.*)*', component: NotFound }] });""");

        assertThat(affected(app, "src/Team.vue")).containsExactly("/#/admin/team");
    }

    @Test
    void aTableOfCallsIsRead() {
        Project app =
                using("@react-router/dev", "react-router").with("app/a.tsx", "").with("app/routes.ts", """
                import { index, prefix, route } from "@react-router/dev/routes";
                export default [index("home.tsx"), ...prefix("shop", [route("pots/:id", "a.tsx")])];""");

        assertThat(affected(app, "app/a.tsx")).containsExactly("/shop/pots/:");
    }

    @ParameterizedTest
    @CsvSource({
        "next, app/(shop)/pots/[id]/page.tsx, /pots/:",
        "next, src/app/docs/[[...slug]]/page.jsx, /docs",
        "next, app/_parts/page.tsx,",
        "next, app/@modal/(.)photo/page.tsx,",
        "next, pages/blog/index.tsx, /blog",
        "next, pages/api/orders.ts,",
        "nuxt, pages/users/[id].vue, /users/:",
        "astro, src/pages/posts/[...slug].astro, /posts/*",
        "@sveltejs/kit, src/routes/(app)/about/+page.svelte, /about",
        "@remix-run/dev, app/routes/_auth.orders.$id_.edit.tsx, /orders/:/edit",
        "@remix-run/dev, app/routes/team._index/route.tsx, /team",
        "react-router-auto-routes, app/routes/_auth/users/$user._index.tsx, /users/:",
        "react-router-auto-routes, app/routes/users/+components/table.tsx,",
        "react-router-auto-routes, app/routes/users/_layout.tsx,",
        "@tanstack/react-router, src/routes/_authed/users/index.lazy.tsx, /users",
        "vite, public/terms.html, /terms.html",
        "vite, coverage/index.html,"
    })
    void aFilesPlaceMakesItsRoute(String dependency, String file, String route) {
        Project app = using(dependency, "vite").with(file, "<body> export default component:");

        assertThat(affected(app, file)).isEqualTo(Stream.ofNullable(route).toList());
    }

    @Test
    void aLayoutIsPartOfEachPageBeneathIt() {
        Project app = using("next", "react")
                .with("app/shop/layout.tsx", "")
                .with("app/shop/cart/page.tsx", "")
                .with("app/about/page.tsx", "");

        assertThat(affected(app, "app/shop/layout.tsx")).containsExactly("/shop/cart");
    }

    @Test
    void aDynamicRouteMatchesOnlyItsOwnLinks() {
        assertThat(Stream.of("/a.b/7", "/a.b/7/", "/axb/7", "/a.b/7/delete", "/a.b"))
                .filteredOn(Pattern.compile(new Route("/a.b/:", Set.of(), false, false).pattern())
                        .asPredicate())
                .containsExactly("/a.b/7", "/a.b/7/");
    }

    @Test
    void theBasePathComesFromTheConfiguration() {
        Project app = using("next", "react").with("next.config.mjs", "export default { basePath: '/docs' }");

        assertThat(new SiteMap(app, app.recipe()).base()).isEqualTo("/docs");
    }

    private static Project using(String one, String other) {
        return Project.of("'scripts': {'dev': 'vite'}, 'dependencies': {'%s': '1'}, 'devDependencies': {'%s': '1'}"
                .formatted(one, other));
    }

    private static List<String> affected(Project app, String file) {
        return new SiteMap(app, app.recipe())
                .affectedBy(Set.of(file)).stream().map(Route::name).toList();
    }
}
