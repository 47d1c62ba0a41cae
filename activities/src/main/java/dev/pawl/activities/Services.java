package dev.pawl.activities;

import dev.pawl.activities.diagnosis.LogText;
import dev.pawl.activities.sandbox.Box;
import dev.pawl.domain.BuildError;
import dev.pawl.domain.BuildFailure;
import dev.pawl.domain.ErrorCode;
import dev.pawl.domain.Service;
import dev.pawl.store.Event;
import dev.pawl.store.Store;
import dev.pawl.store.Workspace;
import dev.pawl.workflows.Target;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Brings a sandbox's services in line with a version's settings. One that runs as it should is left alone. */
final class Services {
    private static final Duration LONGEST_START = Duration.ofMinutes(4);

    private final Store store;
    private final Launches launches;
    private final Duration startLimit;

    Services(Store store, Launches launches, ActivitySettings settings) {
        this.store = store;
        this.launches = launches;
        this.startLimit = Collections.min(List.of(settings.startLimit(), LONGEST_START));
    }

    /** They restart with the server, and one that fails fails the version. */
    void inPreview(Target target, Box box, int versionBefore, boolean restart) {
        List<Service> wanted =
                launches.settings(target.project(), target.version()).servicesOf(true);
        boolean hadAny = versionBefore > 0
                && !launches.settings(target.project(), versionBefore)
                        .servicesOf(true)
                        .isEmpty();
        if (wanted.isEmpty() && !hadAny) {
            return;
        }
        Optional<BuildError> error = ensure(target, box, wanted, restart);
        if (error.isPresent()) {
            throw new BuildFailure(error.get());
        }
    }

    /** One that fails is reported and tried again, and stops neither the others nor a command. */
    void inWorkspace(Target target, Box box) {
        String id = target.project().id();
        BuildError error = ensure(
                        target,
                        box,
                        launches.settings(target.project(), target.version()).servicesOf(false),
                        false)
                .map(found -> found.mapText(launches.mask(target.project(), target.version())))
                .orElse(null);
        store.atomically(id, () -> {
            if (!store.sandboxes().unsettle(target.sandbox(), target.epoch())) {
                throw Fleet.lost();
            }
            Optional<String> known =
                    store.workspaces().get(id).map(Workspace::lastError).map(BuildError::message);
            if (error != null && !known.equals(Optional.of(error.message()))) {
                store.events().notice(id, Event.Notice.WORKSPACE_FAILED, error.message());
            }
            store.workspaces().setLastError(id, error);
            store.workspaces().setServing(id, target.sandbox());
            return true;
        });
    }

    /**
     * Drops the workspace's visitors and holds new ones until {@link #inWorkspace}, so that no edit comes meanwhile.
     * False if it was open to none.
     */
    boolean shutOutVisitors(Target target, Box box) {
        String id = target.project().id();
        if (store.workspaces()
                .get(id)
                .map(Workspace::serving)
                .filter(target.sandbox()::equals)
                .isEmpty()) {
            return false;
        }
        box.helper(target.epoch()).shutOutVisitors();
        store.workspaces().setServing(id, null);
        return true;
    }

    private Optional<BuildError> ensure(Target target, Box box, List<Service> wanted, boolean restart) {
        Mask mask = new Mask(wanted.stream().flatMap(Services::secrets).toList());
        return box
                .helper(target.epoch())
                .ensureServices(wanted, restart, target.purpose() != Target.Purpose.WORKSPACE, startLimit)
                .stream()
                .findFirst()
                .map(failure -> BuildError.of(
                                ErrorCode.SERVICE_FAILED,
                                "The service " + failure.name() + " " + failure.reason() + ".")
                        .withLog(LogText.ending(mask.apply(failure.log()))));
    }

    /** A credential may be any word of a header or a body. */
    private static Stream<String> secrets(Service service) {
        Stream<String> handedOver = Stream.ofNullable(service.onHealthy())
                .flatMap(greeting ->
                        Stream.concat(greeting.headers().values().stream(), Stream.ofNullable(greeting.body())))
                .flatMap(text -> Stream.of(text.split("[\\s\"=&]+")));
        return Stream.concat(service.env().values().stream(), handedOver);
    }
}
