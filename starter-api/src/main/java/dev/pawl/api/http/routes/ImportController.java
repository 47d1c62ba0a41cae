package dev.pawl.api.http.routes;

import dev.pawl.api.http.Prefer;
import dev.pawl.core.Links;
import dev.pawl.core.imports.ImportRequest;
import dev.pawl.core.imports.ImportService;
import dev.pawl.core.imports.ImportView;
import dev.pawl.domain.Refusal;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.net.URI;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/v1/projects/{project}/imports")
record ImportController(ImportService imports) {

    @PostMapping
    CompletableFuture<ResponseEntity<ImportView>> fromSource(
            @RequestAttribute String tenant,
            @PathVariable String project,
            @RequestBody ImportRequest request,
            @RequestHeader(name = "Idempotency-Key", required = false) @Nullable String key,
            @RequestHeader(name = "Prefer", required = false) @Nullable String prefer) {
        Prefer wait = Prefer.parse(prefer);
        return accepted(
                wait, imports.fromSource(new ImportService.Destination(tenant, project, key, wait.limit()), request));
    }

    @PostMapping("/archive")
    CompletableFuture<ResponseEntity<ImportView>> fromArchive(
            @RequestAttribute String tenant,
            @PathVariable String project,
            @RequestParam(required = false) @Nullable String subfolder,
            @RequestParam(defaultValue = "true") boolean build,
            @RequestParam(required = false) @Nullable String message,
            @RequestHeader(name = "Idempotency-Key", required = false) @Nullable String key,
            @RequestHeader(name = "Prefer", required = false) @Nullable String prefer,
            HttpServletRequest request)
            throws IOException {
        if (request.getContentType().startsWith("multipart/")) {
            throw new Refusal(
                    Refusal.Code.INVALID_ARCHIVE,
                    "Send the archive itself as the body, as curl --data-binary does, and not a form.");
        }
        Prefer wait = Prefer.parse(prefer);
        return accepted(
                wait,
                imports.fromArchive(
                        new ImportService.Destination(tenant, project, key, wait.limit()),
                        request.getInputStream(),
                        new ImportRequest(null, null, null, null, subfolder, build, message)));
    }

    private static CompletableFuture<ResponseEntity<ImportView>> accepted(
            Prefer wait, CompletableFuture<ImportView> result) {
        return result.thenApply(view -> wait.status(view.build().hasEnded())
                .location(URI.create(
                        Links.buildPath(view.build().project(), view.build().version())))
                .body(view));
    }
}
