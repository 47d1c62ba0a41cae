/** The REST calls and event streams: thin controllers over the services. */
@org.jspecify.annotations.NullMarked
package dev.pawl.api.http;
