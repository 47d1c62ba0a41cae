/** Isolates the processes of a sandbox from the machine. */
@org.jspecify.annotations.NullMarked
package dev.pawl.e2b.local.jail;
