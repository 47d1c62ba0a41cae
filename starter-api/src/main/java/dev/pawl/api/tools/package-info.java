/** The tools for agents, each written once. REST and MCP both offer them. */
@NullMarked
package dev.pawl.api.tools;

import org.jspecify.annotations.NullMarked;
