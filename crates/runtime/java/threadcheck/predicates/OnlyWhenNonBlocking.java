package threadcheck.predicates;

import java.lang.annotation.Documented;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import threadcheck.PredicateLink;
import threadcheck.runtime.Streams;

/**
 * This object must be a channel in non-blocking mode, or a stream that is not the JDK's own for a file,
 * a socket, a pipe or a process. A stream that wraps one of those passes.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@PredicateLink(value = Streams.class, method = "isNonBlocking")
public @interface OnlyWhenNonBlocking {}
