/** The REST calls and event streams: thin controllers over the services. */
@NullMarked
package dev.pawl.api.http;

import org.jspecify.annotations.NullMarked;
