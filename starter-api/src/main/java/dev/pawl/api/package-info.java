/** The API and the preview gateway, as one Spring Boot application. */
@NullMarked
package dev.pawl.api;

import org.jspecify.annotations.NullMarked;
