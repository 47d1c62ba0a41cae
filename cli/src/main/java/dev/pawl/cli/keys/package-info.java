/** The subcommands that manage API keys. */
@org.jspecify.annotations.NullMarked
package dev.pawl.cli.keys;
