package threadcheck.monitor.jdk;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import threadcheck.PredicateLink;
import threadcheck.runtime.Guards;

/** Guards advice by the call having returned an object. */
@Retention(RetentionPolicy.RUNTIME)
@PredicateLink(value = Guards.class, method = "gaveObject", arguments = true)
@interface GaveObject {}
