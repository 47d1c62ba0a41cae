/** Starting points: a git repository, an archive, or another project's version. */
@NullMarked
package dev.pawl.api.imports;

import org.jspecify.annotations.NullMarked;
