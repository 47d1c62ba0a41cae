/** The API and the preview gateway, as one Spring Boot application. */
@org.jspecify.annotations.NullMarked
package dev.pawl.api;
