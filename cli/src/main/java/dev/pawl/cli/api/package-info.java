/** Calls to Pawl's API. */
@org.jspecify.annotations.NullMarked
package dev.pawl.cli.api;
