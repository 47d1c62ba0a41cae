/** Workflows, and the activities that they call. Payloads carry ids and codes, never contents, logs or secrets. */
@org.jspecify.annotations.NullMarked
package dev.pawl.workflows;
