/** What the user sees. */
@org.jspecify.annotations.NullMarked
package dev.pawl.cli.display;
