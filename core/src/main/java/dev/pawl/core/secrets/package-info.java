/** Keeps a project's secrets out of the text that its sandboxes give. */
@NullMarked
package dev.pawl.core.secrets;

import org.jspecify.annotations.NullMarked;
