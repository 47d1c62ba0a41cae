package dev.pawl.core.tools;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.pawl.core.memory.Spool;
import dev.pawl.core.project.PreviewBrowser;
import dev.pawl.core.sandbox.BrowsedPage;
import dev.pawl.domain.Limits;
import dev.pawl.domain.Refusal;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Uses the preview as a visitor would. */
final class BrowseTool {
    private static final int MAX_ACTIONS = 30;
    private static final int MAX_TEXT_CHARS = 5000;
    private static final int PAGE_CHARS = 12_000;
    private static final int LIST_CHARS = 7000;
    private static final Set<String> KINDS = Set.of("click", "type", "select", "hover", "press", "wait");

    record Action(
            @JsonPropertyDescription("click, type, select, hover, press or wait.")
            String action,

            @JsonPropertyDescription(
                    "The element: its visible text, label or placeholder, or a CSS selector. For wait, an element to wait for. Optional for press.")
            @Nullable
            String target,

            @JsonPropertyDescription(
                    "For type, the text, which replaces the field's. For select, the option. For press, a key such as Enter, Escape or ArrowDown.")
            @Nullable
            String text,

            @JsonPropertyDescription("Which one, counted from 1, if several elements match target.") @Nullable
            Integer nth) {}

    record Browse(
            @JsonPropertyDescription("The page to open, such as /cart?item=1. Default /.") @Nullable
            String path,

            @JsonPropertyDescription("What to do on the page, in order; 30 at most.") @Nullable
            List<Action> actions,

            @JsonPropertyDescription("The window's width in pixels, such as 390 for a phone. Default 1280.") @Nullable
            Integer width,

            @JsonPropertyDescription("false leaves the screenshot out. Default true.") @Nullable
            Boolean screenshot) {}

    private BrowseTool() {}

    static Tool<Browse> tool(PreviewBrowser browser) {
        return new Tool<>(
                "browse",
                Tool.Effect.REACHES_OUT,
                """
                Open a page of the preview in a real browser, optionally click and type in it, and get back its text, \
                its controls, its console errors and a screenshot. The preview is the last version that passed its \
                check. Each call is a new visitor with no cookies or storage, so put a whole flow in one call.""",
                Browse.class,
                (caller, browse) ->
                        browser.browse(caller.tenant(), caller.project(), checked(browse), BrowseTool::describe));
    }

    private static Browse checked(Browse browse) {
        String path = Objects.requireNonNullElse(browse.path(), "/");
        Limits.check(path.length(), MAX_TEXT_CHARS, "The length of path");
        if (!path.startsWith("/")) {
            throw invalid("path must start with /. Only the project's own preview can be opened.");
        }
        List<Action> actions = Objects.requireNonNullElse(browse.actions(), List.of());
        Limits.check(actions.size(), MAX_ACTIONS, "The number of actions");
        for (int index = 0; index < actions.size(); index++) {
            check(actions.get(index), "actions[" + index + "].");
        }
        return new Browse(
                path,
                actions,
                Arguments.within("width", browse.width(), 1280, 240, 1920),
                !Boolean.FALSE.equals(browse.screenshot()));
    }

    private static void check(Action action, String field) {
        if (!KINDS.contains(action.action())) {
            throw invalid(field + "action must be one of " + new TreeSet<>(KINDS) + ".");
        }
        String target = Objects.requireNonNullElse(action.target(), "");
        if (target.isBlank() && !action.action().equals("press")) {
            throw invalid(field + "target is missing.");
        }
        if (action.text() == null && Set.of("type", "select", "press").contains(action.action())) {
            throw invalid(field + "text is missing.");
        }
        Limits.check(target.length(), MAX_TEXT_CHARS, "The length of " + field + "target");
        Limits.check(Objects.toString(action.text(), "").length(), MAX_TEXT_CHARS, "The length of " + field + "text");
        Arguments.within(field + "nth", action.nth(), 1, 1, Integer.MAX_VALUE);
    }

    private static ToolResult describe(PreviewBrowser.Sight sight) {
        BrowsedPage page = sight.page();
        ToolText output = new ToolText();
        if (page.failure() != null) {
            output.clipped("BROWSE_FAILED: " + page.failure(), ToolText.MAX_LINE_CHARS);
        }
        if (sight.liveVersion() != sight.headVersion()) {
            output.line("This is version " + sight.liveVersion() + ". Version " + sight.headVersion()
                    + " is newer, and has not passed a check.");
        }

        output.clipped(
                "Page: " + page.url() + " (status " + page.status() + ", title \"" + page.title() + "\")",
                ToolText.MAX_LINE_CHARS);
        output.line(page.errors().isEmpty() ? "Errors: none" : "Errors:");
        if (!page.errors().isEmpty()) {
            output.clipped(String.join("\n", page.errors()), LIST_CHARS);
        }
        output.line("Text:").clipped(page.text(), PAGE_CHARS);
        if (page.textLeftOut() > 0) {
            output.leftOut("The last " + page.textLeftOut() + " characters of the text are left out.");
        }
        if (!page.controls().isEmpty()) {
            output.line("Controls:").clipped(String.join("\n", page.controls()), LIST_CHARS);
        }
        if (page.controlsLeftOut() > 0) {
            output.leftOut(page.controlsLeftOut() + " more controls are left out.");
        }
        byte[] png = page.screenshot();
        return ToolResult.of(
                        output,
                        Map.of(
                                "version",
                                sight.liveVersion(),
                                "status",
                                page.status(),
                                "errors",
                                page.errors().size()))
                .withImage(png == null ? null : parked(png))
                .failedWith(page.failure() == null ? null : "BROWSE_FAILED");
    }

    /** It waits on disk for the reply's turn. The file of one that is never sent goes with the garbage. */
    private static ToolResult.Image parked(byte[] png) {
        Spool spool = new Spool();
        try {
            spool.write(png);
        } catch (IOException e) {
            spool.close();
            throw new UncheckedIOException(e);
        }
        return new ToolResult.Image("image/png", png.length, () -> {
            try (spool) {
                return spool.bytes(0, (int) spool.size());
            }
        });
    }

    private static Refusal invalid(String message) {
        return Refusal.invalid(message);
    }
}
