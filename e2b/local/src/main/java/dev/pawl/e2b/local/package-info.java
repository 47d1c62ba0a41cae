/** A server that speaks E2B's protocol over isolated sandboxes on this machine. */
@NullMarked
package dev.pawl.e2b.local;

import org.jspecify.annotations.NullMarked;
