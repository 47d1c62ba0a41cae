package dev.pawl.cli.display;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.cli.api.Json;
import java.util.List;
import org.junit.jupiter.api.Test;

class TerminalTextTest {
    private static final String HOSTILE = "a\033[2Jb\033]52;c;aGk=\007c\u009bd\re\u202ef\177\r\n\té";

    @Test
    void nothingThatDrivesATerminalIsLeft() {
        assertThat(TerminalText.printable(HOSTILE)).isEqualTo("abcdef\r\n\té");
    }

    @Test
    void jsonKeepsItsValueInHarmlessCharacters() {
        String json = TerminalText.printableJson(Json.MAPPER.writeValueAsString(HOSTILE));

        assertThat(json).matches("[ -~é]+");
        assertThat(Json.MAPPER.readValue(json, String.class)).isEqualTo(HOSTILE);
    }

    @Test
    void aCellCannotForgeARow() {
        assertThat(TerminalText.table(List.of(List.of("10", "one\n11  two"), List.of("9", ""))))
                .isEqualTo("10  one 11  two\n9\n");
    }
}
