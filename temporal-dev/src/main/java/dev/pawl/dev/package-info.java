/** The whole stack in one process, on loopback: for bin/dev and the end-to-end tests. */
@org.jspecify.annotations.NullMarked
package dev.pawl.dev;
