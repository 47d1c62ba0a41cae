/** Webhooks and their deliveries. */
@org.jspecify.annotations.NullMarked
package dev.pawl.store.webhook;
