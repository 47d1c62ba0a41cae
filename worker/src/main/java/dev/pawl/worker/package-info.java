/** The process that runs workflows and activities. */
@NullMarked
package dev.pawl.worker;

import org.jspecify.annotations.NullMarked;
