/** Projects and their events. */
@org.jspecify.annotations.NullMarked
package dev.pawl.store.project;
