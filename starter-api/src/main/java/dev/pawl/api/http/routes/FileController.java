package dev.pawl.api.http.routes;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pawl.api.http.ApiRequest;
import dev.pawl.api.http.StreamedJson;
import dev.pawl.core.build.DiffView;
import dev.pawl.core.build.FileListing;
import dev.pawl.core.build.FileService;
import dev.pawl.core.build.FileSet;
import dev.pawl.core.build.VersionZip;
import dev.pawl.core.memory.Content;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.core.io.Resource;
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
    StreamedJson<FileListing> list(
            @RequestAttribute String tenant,
            @PathVariable String project,
            @RequestParam(defaultValue = "head") String version,
            @RequestParam(required = false) @Nullable String glob,
            @RequestParam(defaultValue = "false") boolean content,
            ApiRequest request) {
        FileSet listed = request.keep(files.list(tenant, project, version, glob, content));
        return json -> FileListing.write(listed, content, json);
    }

    @GetMapping("/files/{*path}")
    ResponseEntity<Resource> read(
            @RequestAttribute String tenant,
            @PathVariable String project,
            @RequestParam(defaultValue = "head") String version,
            @PathVariable String path,
            ApiRequest request) {
        FileService.Found file = files.find(tenant, project, version, path.replaceFirst("^/", ""));
        Content content = files.open(file);
        Resource body = request.send(content);
        return inert(content.isText() ? TEXT : MediaType.APPLICATION_OCTET_STREAM)
                .eTag(file.entry().hash())
                .contentLength(content.size())
                .body(body);
    }

    @GetMapping("/archive")
    void archive(
            @RequestAttribute String tenant,
            @PathVariable String project,
            @RequestParam(defaultValue = "head") String version,
            ApiRequest request,
            HttpServletResponse response)
            throws IOException {
        VersionZip archive = request.keep(files.archive(tenant, project, version));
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
            @RequestParam(defaultValue = "head") String version,
            ApiRequest request) {
        return request.keep(files.diff(tenant, project, from, Objects.requireNonNullElse(to, version)));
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
