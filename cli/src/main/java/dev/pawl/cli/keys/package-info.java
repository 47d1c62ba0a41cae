/** The subcommands that manage API keys. */
@NullMarked
package dev.pawl.cli.keys;

import org.jspecify.annotations.NullMarked;
