package dev.pawl.core.tools;

import dev.pawl.core.MediaTypes;
import dev.pawl.core.build.BuildService;
import dev.pawl.core.build.DiagnosticsService;
import dev.pawl.core.build.FileService;
import dev.pawl.core.data.DataService;
import dev.pawl.core.imports.ImportService;
import dev.pawl.core.memory.NodeBudget;
import dev.pawl.core.project.EventService;
import dev.pawl.core.project.PreviewBrowser;
import dev.pawl.core.project.ProjectService;
import dev.pawl.core.project.VisitorErrorService;
import dev.pawl.core.workspace.CommandService;
import jakarta.inject.Named;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Every tool, in the order in which a model is shown them. */
@Named
public final class Toolbox {
    /** What a model should know before its first call. */
    public static final String INSTRUCTIONS = """
            These tools work on one project: a tree of source files with numbered versions, and a live preview of it. \
            Every write makes a version, which is installed, started and opened in a real browser, and the result \
            says whether it works. You never start a dev server yourself. A version that fails stays in the files \
            for you to fix, while the preview keeps showing the last one that worked. A check only loads pages, \
            so use browse to try what the app does.""";

    private final List<Tool<?>> tools = new ArrayList<>();

    public Toolbox(
            FileService files,
            BuildService builds,
            DiagnosticsService diagnostics,
            ProjectService projects,
            VisitorErrorService visitorErrors,
            DataService data,
            EventService events,
            ImportService imports,
            CommandService commands,
            PreviewBrowser browser,
            MediaTypes mediaTypes,
            NodeBudget budget) {
        BuildText verdicts = new BuildText(builds, diagnostics);
        tools.addAll(new ReadTools(files, mediaTypes).tools());
        tools.add(GrepTool.tool(files));
        tools.addAll(new WriteTools(builds, files, imports, verdicts).tools());
        tools.addAll(new CommandTools(commands, verdicts, budget).tools());
        tools.addAll(new StatusTools(builds, events, verdicts, budget).tools());
        tools.addAll(new ProjectTools(projects, visitorErrors, verdicts).tools());
        tools.addAll(new DataTools(data, budget).tools());
        tools.add(BrowseTool.tool(browser));
    }

    public List<Tool<?>> all() {
        return List.copyOf(tools);
    }

    public Optional<Tool<?>> named(String name) {
        return tools.stream().filter(tool -> tool.name().equals(name)).findAny();
    }
}
