/** What each step does, against E2B and the store. */
@NullMarked
package dev.pawl.activities;

import org.jspecify.annotations.NullMarked;
