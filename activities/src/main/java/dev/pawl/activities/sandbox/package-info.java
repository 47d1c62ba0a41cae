/** What Pawl does inside a sandbox, through its script there. */
@NullMarked
package dev.pawl.activities.sandbox;

import org.jspecify.annotations.NullMarked;
