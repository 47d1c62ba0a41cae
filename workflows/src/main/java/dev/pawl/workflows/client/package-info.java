/** How other processes reach the workflows. */
@org.jspecify.annotations.NullMarked
package dev.pawl.workflows.client;
