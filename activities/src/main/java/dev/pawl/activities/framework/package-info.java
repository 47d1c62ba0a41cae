/** What Pawl knows of each framework, as data. */
@org.jspecify.annotations.NullMarked
package dev.pawl.activities.framework;
