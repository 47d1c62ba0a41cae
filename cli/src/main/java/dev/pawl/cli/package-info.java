/** The pawl command: a client of Pawl's HTTP API. */
@org.jspecify.annotations.NullMarked
package dev.pawl.cli;
