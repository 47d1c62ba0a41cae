/** The pawl command: a client of Pawl's HTTP API. */
@NullMarked
package dev.pawl.cli;

import org.jspecify.annotations.NullMarked;
