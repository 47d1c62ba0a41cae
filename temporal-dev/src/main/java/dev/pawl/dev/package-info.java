/** The whole stack in one process, on loopback: for bin/dev and the end-to-end tests. */
@NullMarked
package dev.pawl.dev;

import org.jspecify.annotations.NullMarked;
