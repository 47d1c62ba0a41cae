package dev.pawl.domain.build;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ErrorManualTest {
    private static final Pattern CODE = Pattern.compile("`(\\w+)`");

    @Test
    void listsEachErrorUnderItsBlame() throws IOException {
        assertThat(codesUnder("Faults in the code")).containsExactlyInAnyOrderElementsOf(blaming(Blame.CODE));
        assertThat(codesUnder("Faults of the platform")).containsExactlyInAnyOrderElementsOf(blaming(Blame.PLATFORM));
    }

    @Test
    void listsEachWarning() throws IOException {
        assertThat(codesUnder("Warnings"))
                .containsExactlyInAnyOrderElementsOf(
                        Stream.of(Warning.Code.values()).map(Enum::name).toList());
    }

    private static List<String> blaming(Blame blame) {
        return Arrays.stream(ErrorCode.values())
                .filter(code -> code.blame() == blame)
                .map(Enum::name)
                .toList();
    }

    /** What the first column of a section's table names. */
    private static List<String> codesUnder(String heading) throws IOException {
        return Files.readAllLines(Path.of(System.getProperty("pawl.root"), "docs/errors.md")).stream()
                .dropWhile(line -> !line.equals("## " + heading))
                .skip(1)
                .takeWhile(line -> !line.startsWith("## "))
                .filter(line -> line.startsWith("|"))
                .flatMap(row -> CODE.matcher(row.split("\\|")[1]).results())
                .map(match -> match.group(1))
                .toList();
    }
}
