package dev.pawl.cli.api;

import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class ProjectNamesTest {
    @Property(seed = "1", tries = 300)
    void anyFolderGetsAValidName(@ForAll String folder) {
        assertThat(ProjectNames.forFolder(folder)).matches("[A-Za-z0-9][A-Za-z0-9._-]{0,127}");
    }

    @Test
    void aValidNameIsKept() {
        assertThat(ProjectNames.forFolder("My_shop.v2")).isEqualTo("My_shop.v2");
    }

    @Test
    void accentsGiveOneNameHoweverTheyAreStored() {
        assertThat(ProjectNames.forFolder("mon caf\u00e9"))
                .startsWith("mon-cafe-")
                .isEqualTo(ProjectNames.forFolder("mon cafe\u0301"));
    }

    @Test
    void foldersThatLoseTheirLettersStayApart() {
        assertThat(ProjectNames.forFolder("商店")).isNotEqualTo(ProjectNames.forFolder("博客"));
        assertThat(ProjectNames.forFolder("a".repeat(200))).isNotEqualTo(ProjectNames.forFolder("a".repeat(201)));
    }
}
