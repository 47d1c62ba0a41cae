/** A blocking, thread-safe client for E2B sandboxes; start at {@link dev.pawl.e2b.client.E2bClient}. */
@NullMarked
package dev.pawl.e2b.client;

import org.jspecify.annotations.NullMarked;
