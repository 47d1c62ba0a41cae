/** The saves of apps' data. */
@NullMarked
package dev.pawl.store.data;

import org.jspecify.annotations.NullMarked;
