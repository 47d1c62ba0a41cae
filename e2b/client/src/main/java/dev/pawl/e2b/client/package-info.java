/** A blocking, thread-safe client for E2B sandboxes; start at {@link dev.pawl.e2b.client.E2bClient}. */
@org.jspecify.annotations.NullMarked
package dev.pawl.e2b.client;
