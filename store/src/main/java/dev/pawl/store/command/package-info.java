/** Workspaces, with their commands, attachments and artifacts. */
@org.jspecify.annotations.NullMarked
package dev.pawl.store.command;
