/** Works out from a version's files and settings how to install and start it. */
@NullMarked
package dev.pawl.activities.recipe;

import org.jspecify.annotations.NullMarked;
