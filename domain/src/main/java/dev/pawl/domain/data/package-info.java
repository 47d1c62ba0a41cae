/** What an app keeps beside its source. */
@NullMarked
package dev.pawl.domain.data;

import org.jspecify.annotations.NullMarked;
