/** Tries everything that Pawl needs from E2B and from the template. */
@NullMarked
package dev.pawl.cli.doctor;

import org.jspecify.annotations.NullMarked;
