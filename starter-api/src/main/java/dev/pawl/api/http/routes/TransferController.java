package dev.pawl.api.http.routes;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pawl.api.http.ApiRequest;
import dev.pawl.api.http.LazyReply;
import dev.pawl.api.http.Replies;
import dev.pawl.core.workspace.ArtifactView;
import dev.pawl.core.workspace.AttachmentView;
import dev.pawl.core.workspace.TransferService;
import dev.pawl.domain.Limits;
import java.io.IOException;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.core.io.Resource;
import org.springframework.http.ContentDisposition;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.JsonNode;

@RestController
@RequestMapping("/v1/projects/{project}")
record TransferController(TransferService transfers, Replies replies) {
    /** The types that a browser only displays or saves. Any other, such as HTML, SVG or a script, goes as plain bytes. */
    private static final Pattern PASSIVE = Pattern.compile(
            "text/(?:plain|csv|markdown)|image/(?:png|jpeg|gif|webp|avif)|(?:audio|video)/[\\w.-]+|application/(?:json|pdf|zip|gzip)");

    @PutMapping("/attachments/{name}")
    AttachmentView attach(
            @RequestAttribute String tenant,
            @PathVariable String project,
            @PathVariable String name,
            ApiRequest request)
            throws IOException {
        Limits.check(request.getContentLengthLong(), Limits.FILE_BYTES, "The size of the attachment in bytes");
        return transfers.attach(
                tenant, project, name, ApiRequest.sentContentType(request), request.bytes(Limits.FILE_BYTES));
    }

    @GetMapping("/attachments")
    AttachmentView.Listing attachments(@RequestAttribute String tenant, @PathVariable String project) {
        return transfers.attachments(tenant, project);
    }

    @GetMapping("/attachments/{name}")
    ResponseEntity<Resource> attachment(
            @RequestAttribute String tenant,
            @PathVariable String project,
            @PathVariable String name,
            ApiRequest request) {
        return download(request, transfers.attachment(tenant, project, name));
    }

    @DeleteMapping("/attachments/{name}")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    void deleteAttachment(@RequestAttribute String tenant, @PathVariable String project, @PathVariable String name) {
        transfers.deleteAttachment(tenant, project, name);
    }

    @GetMapping("/artifacts")
    LazyReply<ArtifactView.Page> artifacts(
            @RequestAttribute String tenant,
            @PathVariable String project,
            @RequestParam(required = false) @Nullable Integer before,
            @RequestParam(defaultValue = "50") int limit) {
        return replies.page(
                tenant,
                limit,
                250,
                (next, rows) -> transfers.artifacts(
                        tenant, project, next.map(JsonNode::asInt).orElse(before), rows));
    }

    @GetMapping("/artifacts/{id}")
    ResponseEntity<Resource> artifact(
            @RequestAttribute String tenant, @PathVariable String project, @PathVariable int id, ApiRequest request) {
        return download(request, transfers.artifact(tenant, project, id));
    }

    @DeleteMapping("/artifacts/{id}")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    void deleteArtifact(@RequestAttribute String tenant, @PathVariable String project, @PathVariable int id) {
        transfers.deleteArtifact(tenant, project, id);
    }

    private static ResponseEntity<Resource> download(ApiRequest request, TransferService.Download file) {
        Resource body = request.send(file.content());
        MediaType type = PASSIVE.matcher(file.mediaType()).matches()
                ? MediaType.parseMediaType(file.mediaType())
                : MediaType.APPLICATION_OCTET_STREAM;
        String name = file.fileName().replaceAll("\\p{Cntrl}", "_");
        return FileController.inert(type)
                .headers(headers -> headers.setContentDisposition(
                        ContentDisposition.attachment().filename(name, UTF_8).build()))
                .contentLength(file.content().size())
                .body(body);
    }
}
