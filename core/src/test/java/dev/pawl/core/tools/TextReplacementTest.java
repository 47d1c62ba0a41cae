package dev.pawl.core.tools;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.CharRange;
import net.jqwik.api.constraints.StringLength;

class TextReplacementTest {
    @Property(seed = "6", tries = 500)
    void agreesWithAPlainSearch(
            @ForAll @CharRange(from = 'a', to = 'b') @StringLength(max = 14) String text,
            @ForAll @CharRange(from = 'a', to = 'b') @StringLength(min = 1, max = 5) String old) {
        TextReplacement once = new TextReplacement(old, "X", false);
        if (!text.contains(old)) {
            assertThatThrownBy(() -> once.applyTo("f", text)).hasMessageContaining("does not contain");
        } else if (text.indexOf(old) == text.lastIndexOf(old)) {
            assertThat(once.applyTo("f", text)).isEqualTo(text.replace(old, "X"));
        } else {
            assertThatThrownBy(() -> once.applyTo("f", text)).hasMessageContaining("times");
            assertThat(new TextReplacement(old, "X", true).applyTo("f", text)).isEqualTo(text.replace(old, "X"));
        }
    }
}
