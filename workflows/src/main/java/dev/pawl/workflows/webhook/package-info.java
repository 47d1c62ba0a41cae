/** Delivering events to an endpoint. */
@org.jspecify.annotations.NullMarked
package dev.pawl.workflows.webhook;
