/** A workspace's commands, attachments and artifacts. */
@org.jspecify.annotations.NullMarked
package dev.pawl.domain.command;
