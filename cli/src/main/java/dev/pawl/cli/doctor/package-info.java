/** Tries everything that Pawl needs from E2B and from the template. */
@org.jspecify.annotations.NullMarked
package dev.pawl.cli.doctor;
