/** Projects, their settings, their events and their preview. */
@org.jspecify.annotations.NullMarked
package dev.pawl.core.project;
