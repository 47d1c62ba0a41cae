package dev.pawl.api.http.routes;

import dev.pawl.api.openapi.OpenApiDocument;
import dev.pawl.core.tools.Toolbox;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.util.function.Supplier;
import org.springframework.context.ApplicationContext;
import org.springframework.core.io.ClassPathResource;
import org.springframework.core.io.Resource;
import org.springframework.http.MediaType;
import org.springframework.http.MediaTypeFactory;
import org.springframework.http.ResponseEntity;
import org.springframework.util.StringUtils;
import org.springframework.util.function.SingletonSupplier;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerMapping;
import tools.jackson.databind.JsonNode;

/** The OpenAPI document and its page. They take no key, and the document is made when it is first asked for. */
@RestController
final class OpenApiController {
    private static final String OWN_ORIGIN_ONLY =
            "default-src 'self'; img-src 'self' data: blob:; style-src 'self' 'unsafe-inline'; frame-ancestors 'none'";

    private final ApplicationContext context;
    private final Supplier<JsonNode> document;

    OpenApiController(ApplicationContext context, Toolbox toolbox) {
        this.context = context;
        this.document = SingletonSupplier.of(() -> OpenApiDocument.of(
                context.getBean("requestMappingHandlerMapping", RequestMappingHandlerMapping.class)
                        .getHandlerMethods(),
                toolbox.all()));
    }

    @GetMapping("/openapi.json")
    JsonNode document() {
        return document.get();
    }

    @GetMapping({"/docs", "/docs/"})
    ResponseEntity<Resource> page() {
        return serve(new ClassPathResource("docs.html", OpenApiDocument.class));
    }

    @GetMapping("/docs/docs.js")
    ResponseEntity<Resource> script() {
        return serve(new ClassPathResource("docs.js", OpenApiDocument.class));
    }

    @GetMapping({"/docs/swagger-ui-bundle.js", "/docs/swagger-ui.css"})
    ResponseEntity<Resource> swaggerUi(HttpServletRequest request) throws IOException {
        String name = StringUtils.getFilename(request.getServletPath());
        return serve(context.getResources("classpath*:META-INF/resources/webjars/swagger-ui/*/" + name)[0]);
    }

    private static ResponseEntity<Resource> serve(Resource file) {
        return ResponseEntity.ok()
                .contentType(MediaTypeFactory.getMediaType(file).orElse(MediaType.TEXT_PLAIN))
                .header("Content-Security-Policy", OWN_ORIGIN_ONLY)
                .body(file);
    }
}
