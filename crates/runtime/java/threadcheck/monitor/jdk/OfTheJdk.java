package threadcheck.monitor.jdk;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import threadcheck.PredicateLink;
import threadcheck.runtime.Guards;

/** Guards advice by the target's class being the JDK's. A subclass's {@code close} may do nothing. */
@Retention(RetentionPolicy.RUNTIME)
@PredicateLink(value = Guards.class, method = "isOfTheJdk")
@interface OfTheJdk {}
