/** Commands, attachments and artifacts. */
@org.jspecify.annotations.NullMarked
package dev.pawl.core.workspace;
