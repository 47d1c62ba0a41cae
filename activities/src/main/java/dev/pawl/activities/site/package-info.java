/** Reads from a version's files which pages it has, and which files each is made of. */
@org.jspecify.annotations.NullMarked
package dev.pawl.activities.site;
