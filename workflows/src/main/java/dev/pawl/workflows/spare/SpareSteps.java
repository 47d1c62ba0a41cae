package dev.pawl.workflows.spare;

import dev.pawl.domain.build.ErrorCode;
import dev.pawl.workflows.Target;
import io.temporal.activity.ActivityInterface;
import io.temporal.activity.ActivityMethod;
import java.util.List;

/** Makes spares. A target's sandbox is the spare's id, and its project is only the one that asked. */
@ActivityInterface
public interface SpareSteps {
    /** The ids of the spares to make, now that this version has needed a new sandbox. */
    List<String> orderSpares(Target built);

    void createSpare(Target spare);

    void installInSpare(Target spare);

    /** Starts the server, and has the browser open the placeholder. */
    void warmSpare(Target spare);

    /** Pauses the sandbox, and offers it to builds. */
    void pauseSpare(Target spare);

    @ActivityMethod(name = "CompensateAbandonSpare")
    void abandonSpare(Target spare, ErrorCode cause);
}
