/** One controller for each subject of the API. */
@org.jspecify.annotations.NullMarked
package dev.pawl.api.http.routes;
