package dev.pawl.api.http.routes;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pawl.core.build.DiffView;
import dev.pawl.core.build.FileListing;
import dev.pawl.core.build.FileService;
import dev.pawl.core.build.VersionZip;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.http.ContentDisposition;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/v1/projects/{project}")
record FileController(FileService files) {
    private static final MediaType TEXT = new MediaType(MediaType.TEXT_PLAIN, UTF_8);

    @GetMapping("/files")
    FileListing list(
            @RequestAttribute String tenant,
            @PathVariable String project,
            @RequestParam(defaultValue = "head") String version,
            @RequestParam(required = false) @Nullable String glob,
            @RequestParam(defaultValue = "false") boolean content) {
        return files.list(tenant, project, version, glob, content);
    }

    @GetMapping("/files/{*path}")
    ResponseEntity<byte[]> read(
            @RequestAttribute String tenant,
            @PathVariable String project,
            @RequestParam(defaultValue = "head") String version,
            @PathVariable String path) {
        FileService.Content file = files.read(tenant, project, version, path.replaceFirst("^/", ""));
        return inert(file.isText() ? TEXT : MediaType.APPLICATION_OCTET_STREAM)
                .eTag(file.sha256())
                .body(file.bytes());
    }

    @GetMapping("/archive")
    void archive(
            @RequestAttribute String tenant,
            @PathVariable String project,
            @RequestParam(defaultValue = "head") String version,
            HttpServletResponse response)
            throws IOException {
        VersionZip archive = files.archive(tenant, project, version);
        response.setContentType("application/zip");
        response.setHeader(
                HttpHeaders.CONTENT_DISPOSITION,
                ContentDisposition.attachment()
                        .filename(archive.fileName())
                        .build()
                        .toString());
        archive.writeTo(response.getOutputStream());
    }

    @GetMapping("/diff")
    DiffView diff(
            @RequestAttribute String tenant,
            @PathVariable String project,
            @RequestParam(required = false) @Nullable String from,
            @RequestParam(required = false) @Nullable String to,
            @RequestParam(defaultValue = "head") String version) {
        return files.diff(tenant, project, from, Objects.requireNonNullElse(to, version));
    }

    /** A reply of untrusted bytes, which no browser will run as a page of the API's origin. */
    static ResponseEntity.BodyBuilder inert(MediaType type) {
        return ResponseEntity.ok()
                .contentType(type)
                .header("X-Content-Type-Options", "nosniff")
                .header("Content-Security-Policy", "sandbox; default-src 'none'")
                .header(HttpHeaders.CONTENT_DISPOSITION, "inline")
                .header(HttpHeaders.CACHE_CONTROL, "private, no-cache");
    }
}
