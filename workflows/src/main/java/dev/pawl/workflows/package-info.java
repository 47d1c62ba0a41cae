/** Workflows, and the activities that they call. Payloads carry ids and codes, never contents, logs or secrets. */
@NullMarked
package dev.pawl.workflows;

import org.jspecify.annotations.NullMarked;
