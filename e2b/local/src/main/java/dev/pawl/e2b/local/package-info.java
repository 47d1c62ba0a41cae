/** A server that speaks E2B's protocol over isolated sandboxes on this machine. */
@org.jspecify.annotations.NullMarked
package dev.pawl.e2b.local;
