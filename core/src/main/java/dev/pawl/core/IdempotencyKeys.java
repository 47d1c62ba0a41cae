package dev.pawl.core;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.google.common.hash.Hashing;
import com.google.common.hash.HashingOutputStream;
import dev.pawl.core.build.BuildRequest;
import dev.pawl.core.imports.ImportRequest;
import dev.pawl.core.workspace.CommandRequest;
import dev.pawl.domain.Refusal;
import dev.pawl.store.version.Versions;
import java.io.OutputStream;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.cfg.MapperConfig;
import tools.jackson.databind.introspect.Annotated;
import tools.jackson.databind.introspect.AnnotatedMember;
import tools.jackson.databind.introspect.JacksonAnnotationIntrospector;
import tools.jackson.databind.json.JsonMapper;

/**
 * Pairs an Idempotency-Key with the hash of its request. The hash is stored, so it must stay the same when a request
 * gains a field: one that the caller left out is not hashed.
 */
public final class IdempotencyKeys {
    private static final Pattern KEY = Pattern.compile("\\p{Print}{1,255}");

    /** The stored format has these fields as null when they are left out. Never add to them. */
    private static final Map<Class<?>, Set<String>> ALWAYS_HASHED = Map.of(
            BuildRequest.class,
            Set.of(
                    "files",
                    "delete",
                    "addPackages",
                    "removePackages",
                    "base",
                    "baseVersion",
                    "replace",
                    "build",
                    "message"),
            BuildRequest.File.class,
            Set.of("encoding", "executable"),
            CommandRequest.class,
            Set.of("cwd", "env", "timeoutSeconds"),
            ImportRequest.class,
            Set.of("gitUrl", "ref", "project", "version", "subfolder", "build", "message"));

    private static final JsonMapper JSON = JsonMapper.builder()
            .annotationIntrospector(new JacksonAnnotationIntrospector() {
                @Override
                public JsonInclude.Value findPropertyInclusion(MapperConfig<?> config, Annotated property) {
                    boolean always = property instanceof AnnotatedMember field
                            && ALWAYS_HASHED
                                    .getOrDefault(field.getDeclaringClass(), Set.of())
                                    .contains(field.getName());
                    return JsonInclude.Value.empty()
                            .withValueInclusion(always ? JsonInclude.Include.ALWAYS : JsonInclude.Include.NON_NULL);
                }
            })
            .build();

    private IdempotencyKeys() {}

    public static Versions.@Nullable Idempotency of(@Nullable String key, Record request) {
        if (key == null) {
            return null;
        }
        if (!KEY.matcher(key).matches()) {
            throw Refusal.invalid("An Idempotency-Key has 1 to 255 printable ASCII characters.");
        }
        HashingOutputStream hash = new HashingOutputStream(Hashing.sha256(), OutputStream.nullOutputStream());
        JSON.writeValue(hash, request);
        return new Versions.Idempotency(key, hash.hash().toString());
    }
}
