/** What the API does, free of HTTP. Each call fails with a {@code Refusal} or succeeds as a whole. */
@NullMarked
package dev.pawl.api.service;

import org.jspecify.annotations.NullMarked;
