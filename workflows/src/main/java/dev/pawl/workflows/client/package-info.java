/** How other processes reach the workflows. */
@NullMarked
package dev.pawl.workflows.client;

import org.jspecify.annotations.NullMarked;
