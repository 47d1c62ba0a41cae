package dev.pawl.core.sandbox;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What the sidecar saw; browse/journey.ts has the same shape.
 *
 * @param failure why the page or an action could not be carried through
 */
public record BrowsedPage(
        String url,
        int status,
        String title,
        String text,
        int textLeftOut,
        List<String> controls,
        int controlsLeftOut,
        List<String> errors,
        @JsonSetter(nulls = Nulls.SET) @Nullable String failure,
        @JsonSetter(nulls = Nulls.SET) byte @Nullable [] screenshot) {

    public BrowsedPage mapText(UnaryOperator<String> change) {
        return new BrowsedPage(
                change.apply(url),
                status,
                change.apply(title),
                change.apply(text),
                textLeftOut,
                controls.stream().map(change).toList(),
                controlsLeftOut,
                errors.stream().map(change).toList(),
                failure == null ? null : change.apply(failure),
                screenshot);
    }
}
