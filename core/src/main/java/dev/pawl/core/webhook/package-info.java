/** Managing webhooks. */
@org.jspecify.annotations.NullMarked
package dev.pawl.core.webhook;
