/** Works out from a version's files and settings how to install and start it. */
@org.jspecify.annotations.NullMarked
package dev.pawl.activities.recipe;
