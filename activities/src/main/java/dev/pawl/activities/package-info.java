/** What each step does, against E2B and the store. */
@org.jspecify.annotations.NullMarked
package dev.pawl.activities;
