/** What a webhook tells of, and where it may go. */
@org.jspecify.annotations.NullMarked
package dev.pawl.domain.webhook;
