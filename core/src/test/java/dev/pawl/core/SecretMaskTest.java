package dev.pawl.core;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class SecretMaskTest {
    private final SecretMask mask =
            new SecretMask(List.of("p@ss\"wörd\\/12345", "https://db.test/abcdef", "true", "production"));

    @Test
    void hidesASecretHoweverItIsEscaped() {
        assertThat(mask.apply(
                        "p@ss\"wörd\\/12345 p@ss\\\"wörd\\\\/12345 p@ss\"wörd\\\\/12345 p%40ss%22w%C3%B6rd%5C%2F12345"))
                .isEqualTo("*** *** *** ***");
    }

    @Test
    void hidesASecretThatWasCutShort() {
        assertThat(mask.apply("a p@ss\"wörd\\/12… b https://db.test/abc\nc p@ss\"wörd"))
                .isEqualTo("a ***… b ***\nc ***");
    }

    @Test
    void leavesPlainValuesAndTextThatOnlyBeginsAlike() {
        String text = "production is true at https://db.test/docs";

        assertThat(mask.apply(text)).isEqualTo(text);
    }
}
