package dev.pawl.activities.check;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.activities.recipe.Project;
import dev.pawl.domain.build.BuildError;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ModelSlipsTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "a.css|```css~h1 {}~```|1",
                "a.css|Here it is:~```css~h1 {}~```~Enjoy!|2",
                "a.js|~go()~</file>~|3",
                "index.html|\uFEFF<file path=\"index.html\">~<h1>|1",
                "a.css|/*~```html~<b>~```~*/~b {}|",
                "README.md|```sh~npm test~```|",
                "a.js|const help = `~```~`;|",
                "a.xml|<file>~</file>|"
            })
    void markupAroundCodeIsFound(String path, String lines, Integer line) {
        for (String end : List.of("\n", "\r\n")) {
            assertThat(ModelSlips.wrappings(Project.EMPTY.with(path, lines.replace("~", end)), List.of(path)))
                    .extracting(BuildError::line)
                    .isEqualTo(Stream.ofNullable(line).toList());
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "// ... rest of the code remains the same|true",
                "{/* Rest of the component */}|true",
                "// ... existing code ...|true",
                "// ... keep existing code (imports)|true",
                "<!-- other sections remain unchanged -->|true",
                "// The rest of the code needs this to be sorted.|false",
                "// Other routes|false",
                "say('rest of the code')|false"
            })
    void aPlaceholderIsFoundOnlyWhenItIsNew(String line, boolean isOne) {
        Project files = Project.EMPTY.with("a.jsx", "go();\n  " + line);

        assertThat(ModelSlips.placeholders(files, List.of("a.jsx"), Project.EMPTY))
                .hasSize(isOne ? 1 : 0)
                .allMatch(each -> each.message().startsWith("a.jsx:2 "));
        assertThat(ModelSlips.placeholders(files, List.of("a.jsx"), files)).isEmpty();
    }
}
