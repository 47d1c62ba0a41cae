/** The one handle on a sandbox: its script, its sidecar and its workspace. */
@org.jspecify.annotations.NullMarked
package dev.pawl.core.sandbox;
